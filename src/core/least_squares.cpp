#include "ocellus/core/least_squares.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <functional>

namespace ocellus {
namespace {

using Matrix = Eigen::MatrixXd;
using Rows =
    Eigen::Map<const Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

void add_scaled(double* sums, double factor, std::span<const double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) sums[i] += factor * values[i];
}

Matrix damped(const Matrix& upper, double damping) {
  Matrix full = upper.selfadjointView<Eigen::Upper>();
  for (Eigen::Index i = 0; i < full.rows(); ++i) {
    full(i, i) = full(i, i) > 0 ? full(i, i) * (1 + damping + 1e-12) : 1;
  }
  return full;
}

std::vector<double> values_of(const Matrix& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

}  // namespace

/// The equations of the shared unknowns alone (Schur's complement).
struct NormalEquations::Reduced {
  Matrix shared;               // The gradient is its last column.
  std::vector<Matrix> solved;  // How each view's unknowns follow the shared ones, likewise.
};

NormalEquations::NormalEquations(Unknowns unknowns)
    : unknowns_(unknowns),
      shared_(static_cast<std::size_t>(unknowns.shared) * (unknowns.shared + 1)),
      views_(static_cast<std::size_t>(unknowns.views) * unknowns.per_view *
             (unknowns.per_view + unknowns.shared + 1)) {}

void NormalEquations::add(double residual, double weight, std::span<const double> by_shared,
                          int view, std::span<const double> by_view) {
  const std::size_t shared = unknowns_.shared;
  const std::size_t own = unknowns_.per_view;
  for (std::size_t i = 0; i < by_shared.size(); ++i) {
    if (by_shared[i] == 0) continue;
    double* const row = &shared_[i * (shared + 1)];
    add_scaled(row + i, weight * by_shared[i], by_shared.subspan(i));
    row[shared] += weight * by_shared[i] * residual;
  }
  for (std::size_t i = 0; i < by_view.size(); ++i) {
    double* const row = &views_[(view * own + i) * (own + shared + 1)];
    add_scaled(row + i, weight * by_view[i], by_view.subspan(i));
    add_scaled(row + own, weight * by_view[i], by_shared);
    row[own + shared] += weight * by_view[i] * residual;
  }
}

NormalEquations& NormalEquations::operator+=(const NormalEquations& other) {
  std::ranges::transform(shared_, other.shared_, shared_.begin(), std::plus{});
  std::ranges::transform(views_, other.views_, views_.begin(), std::plus{});
  return *this;
}

NormalEquations::Reduced NormalEquations::eliminate_views(double damping) const {
  const Eigen::Index shared = unknowns_.shared;
  const Eigen::Index own = unknowns_.per_view;
  Reduced reduced{Rows(shared_.data(), shared, shared + 1), {}};
  reduced.shared.leftCols(shared) = damped(reduced.shared.leftCols(shared), damping);
  for (int view = 0; view < unknowns_.views; ++view) {
    const Matrix rows = Rows(&views_[view * own * (own + shared + 1)], own, own + shared + 1);
    const Matrix coupling = rows.rightCols(shared + 1);
    reduced.solved.emplace_back(damped(rows.leftCols(own), damping).ldlt().solve(coupling));
    reduced.shared -= coupling.leftCols(shared).transpose().lazyProduct(reduced.solved.back());
  }
  return reduced;
}

std::optional<Step> NormalEquations::solve(double damping) const {
  const Eigen::Index count = unknowns_.shared;
  const Reduced reduced = eliminate_views(damping);
  Matrix shared(count, 1);
  if (count > 0) {
    const Matrix downhill = -reduced.shared.rightCols(1);
    shared = Matrix(reduced.shared.leftCols(count)).ldlt().solve(downhill);
  }
  if (!shared.allFinite()) return std::nullopt;
  Step step{values_of(shared), {}};
  for (const Matrix& solved : reduced.solved) {
    const Matrix own = -solved.rightCols(1) - solved.leftCols(count).lazyProduct(shared);
    if (!own.allFinite()) return std::nullopt;
    step.views.push_back(values_of(own));
  }
  return step;
}

std::optional<std::vector<double>> NormalEquations::shared_covariance() const {
  const Eigen::Index count = unknowns_.shared;
  const Matrix identity = Matrix::Identity(count, count);
  const Matrix covariance =
      Matrix(eliminate_views(0).shared.leftCols(count)).ldlt().solve(identity);
  if (!covariance.allFinite() || (covariance.diagonal().array() <= 0).any()) return std::nullopt;
  return values_of(covariance);
}

}  // namespace ocellus
