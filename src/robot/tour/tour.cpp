#include "ocellus/robot/tour.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "itinerary.hpp"
#include "ocellus/drive/trail.hpp"
#include "ocellus/robot/vision.hpp"
#include "pilot.hpp"
#include "verdict.hpp"

namespace ocellus {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

// Seconds.
constexpr double kBetweenStudies = 0.19;
constexpr double kBetweenFits = 3;
constexpr double kLongestLook = 1.5;
constexpr double kLongestSearch = 20;
constexpr double kLongestBlind = 1;  // With no frame for so long, the robot waits.

void put_first(Palette palette, Profile& profile) {
  if (!profile.palette.colors.empty()) {
    profile.other_palettes.insert(profile.other_palettes.begin(), std::move(profile.palette));
    if (profile.palette_count() > Profile::kMostPalettes) profile.other_palettes.pop_back();
  }
  profile.palette = std::move(palette);
}

}  // namespace

/// Runs the tour: it looks round, and then drives to one stop after another and faces its sights.
/// Every frame on the way is learned from too, so a stop may become needless before it is reached.
class Tour::Guide {
 public:
  Guide(Body& body, Profile profile, Camera camera, double error_px, const Pose& pose,
        const TourOptions& options)
      : body_(body),
        profile_(std::move(profile)),
        camera_(std::move(camera)),
        options_(options),
        trail_(body.chassis()),
        pilot_(body.chassis(), options.speed, options.spin),
        navigator_(field(), camera_, hidden(), profile_.camera.view, error_px,
                   belief_about(pose, options.position_error, options.heading_error)),
        sampler_(field(), camera_, hidden()),
        lessons_(field(), options),
        itinerary_(field(), camera_, hidden(), body.chassis().radius, options) {}

  Result<> cycle(double now) {
    const Result<Senses> senses = body_.sense(now);
    if (!senses) return fail(senses.error());
    if (!started_at_) {
      started_at_ = now_ = now;
      look_round();
    }
    const double elapsed = now - std::exchange(now_, now);
    for (const WheelReading& reading : senses->wheels) trail_.add(reading);
    if (senses->frame && !is_over()) {
      if (Result<> usable = check_frame(profile_.camera, senses->frame->image); !usable) {
        return usable;
      }
      see(*senses->frame);
    }
    if (now - *started_at_ > options_.time_limit && !is_over()) {
      phase_ = Phase::kOver;
      out_of_time_ = true;
    }
    const bool sees = seen_at_ && now - *seen_at_ < kLongestBlind;
    return body_.drive(sees ? act(elapsed) : Twist{}, now);
  }

  [[nodiscard]] bool is_over() const { return phase_ == Phase::kOver; }
  [[nodiscard]] const Palette& palette() const { return lessons_.palette(); }

  [[nodiscard]] Pose pose() const {
    return seen_at_ ? trail_.brought_forward(navigator_.pose(), *seen_at_) : navigator_.pose();
  }

  [[nodiscard]] TourResult result() const {
    TourResult result{.profile = profile_, .stops = stops_, .restarts = restarts_};
    Palette learned = lessons_.final_palette();
    learned.signatures = signatures_;
    result.problems = tour::find_problems(field(), learned, lessons_, itinerary_.sights());
    if (!learned.colors.empty()) put_first(std::move(learned), result.profile);
    if (out_of_time_) {
      result.problems.push_back(
          {"tour_out_of_time",
           fmt::format("the tour was cut short after {:g} s; {}", options_.time_limit,
                       seen_at_ ? "allow it longer, or check that the robot can move"
                                : "no frame came together with readings of the wheels")});
    }
    for (int label = 1; label <= std::ssize(field().colors); ++label) {
      result.undone += lessons_.times_undone(label);
    }
    return result;
  }

 private:
  enum class Phase { kLookingRound, kDriving, kFacing, kOver };

  [[nodiscard]] const Field& field() const { return profile_.field; }
  [[nodiscard]] const Mask& hidden() const { return profile_.camera.hidden; }

  void see(const TimedFrame& frame) {
    const std::optional<Trail::Point> then = trail_.at(frame.time);
    if (!then || (seen_at_ && frame.time <= *seen_at_)) return;
    seen_at_ = frame.time;
    const tour::Fix fix = navigator_.locate(frame.image, frame.time, {then->odometry, then->gyro});
    if (fix.fits) fitted_at_ = now_;
    if (now_ < next_study_) return;
    next_study_ = now_ + kBetweenStudies;
    lessons_.study(sampler_.sample(frame.image, fix));
    if (lessons_.light_has_changed()) return restart();
    keep_signature(frame.image);

    // Fitting takes long, so news is saved up, unless the robot has no colours or is waiting.
    const bool urgent = palette().colors.empty() || (phase_ == Phase::kFacing && facing_since_);
    const bool worth_it = phase_ == Phase::kFacing ? lessons_.is_stale() : lessons_.has_news();
    if (worth_it && now_ >= last_fit_ + (urgent ? kBetweenFits / 3 : kBetweenFits)) refit();
  }

  // They are spread over the whole tour, since a signature sees the view as much as the light.
  void keep_signature(const ImageView& frame) {
    if (studies_++ % signature_spacing_ != 0) return;
    if (std::ssize(signatures_) == kMostSignatures) {
      for (int i = 1; i < kMostSignatures / 2; ++i) signatures_[i] = signatures_[2 * i];
      signatures_.resize(kMostSignatures / 2);
      signature_spacing_ *= 2;
    }
    signatures_.push_back(SignatureMeter(hidden()).sample(frame));
  }

  void refit() {
    lessons_.refit();
    navigator_.use(lessons_.palette());
    last_fit_ = now_;
  }

  void restart() {
    ++restarts_;
    signatures_.clear();
    lessons_ = tour::Lessons(field(), options_);
    navigator_.use(lessons_.palette());
    itinerary_ = tour::Itinerary(field(), camera_, hidden(), body_.chassis().radius, options_);
    look_round();
  }

  void look_round() {
    constexpr double kLeastTurn = 1.5;  // Even a mirror has blind spots.
    phase_ = Phase::kLookingRound;
    deadline_ = now_ + kLongestSearch;
    heading_ = pose().heading;
    left_to_turn_ = std::max(kLeastTurn, kFullTurn - navigator_.scenery().half_view() * 1.5);
  }

  void set_off() {
    if (lessons_.has_news()) refit();
    const Vec2 position = pose().position;
    const std::optional<tour::Stop> next =
        itinerary_.next_stop(lessons_, position, navigator_.filter().position_error());
    if (!next) {
      phase_ = Phase::kOver;
      return;
    }
    ++stops_;
    error_at_start_ = navigator_.filter().position_error();
    stop_ = *next;
    phase_ = Phase::kDriving;
    const tour::Roadmap& roadmap = itinerary_.roadmap();
    pilot_.follow(position, roadmap.route(position, stop_.place));
    deadline_ =
        now_ + kLongestSearch + 3 * roadmap.distances_from(position)[stop_.place] / options_.speed;
  }

  // With only a wall ahead it cannot tell how far along that it is, and might run into something.
  [[nodiscard]] bool is_astray() const {
    return navigator_.filter().position_error() >
           error_at_start_ + 1.2 * itinerary_.roadmap().margin();
  }

  [[nodiscard]] Twist act(double elapsed) {
    const Pose here = pose();
    if (phase_ == Phase::kLookingRound) {
      left_to_turn_ -= wrapped(here.heading - std::exchange(heading_, here.heading));
      if (left_to_turn_ > 0 && now_ < deadline_) return pilot_.turn(kFullTurn / 4, elapsed);
      set_off();
    }
    const auto is_done = [&](int sight) { return !itinerary_.is_open(sight, lessons_); };
    if (!is_over() && std::erase_if(stop_.sights, is_done) > 0) facing_since_.reset();
    if (!is_over() && stop_.sights.empty()) set_off();
    if (phase_ == Phase::kDriving && is_astray()) look_round();
    if (phase_ == Phase::kDriving) {
      const Twist command = pilot_.drive(here, navigator_.filter().slip(), elapsed);
      if (pilot_.has_arrived() || now_ > deadline_) {
        phase_ = Phase::kFacing;
        deadline_ = now_ + kLongestSearch;
        facing_since_.reset();
      }
      return command;
    }
    return phase_ == Phase::kFacing ? face(here, elapsed) : Twist{};
  }

  [[nodiscard]] Twist face(const Pose& here, double elapsed) {
    const Scenery& scenery = navigator_.scenery();
    const auto turn_to = [&](int sight) {
      return wrapped(angle_of(here.to_robot(itinerary_.sights()[sight].place)) - scenery.gaze());
    };
    const auto next = std::ranges::min_element(stop_.sights, {},
                                               [&](int sight) { return std::abs(turn_to(sight)); });
    const double angle = turn_to(*next);
    if (!facing_since_ && std::abs(angle) < scenery.half_view() / 2) facing_since_ = now_;
    const bool is_hideout = itinerary_.sights()[*next].kind == tour::Sight::Kind::kHideout;
    const double patience = is_hideout && !lessons_.is_stale() ? kLongestLook / 2 : kLongestLook;
    if (now_ > deadline_ || (facing_since_ && now_ > *facing_since_ + patience)) {
      itinerary_.give_up(*next, stop_.place, lessons_);
      stop_.sights.erase(next);
      facing_since_.reset();
      // The robot may not be where it thinks, and what it knows all round can tell it.
      if (!is_hideout && now_ - fitted_at_ > kLongestLook) look_round();
    }
    return pilot_.turn(angle, elapsed);
  }

  Body& body_;
  Profile profile_;
  Camera camera_;
  TourOptions options_;
  Trail trail_;
  tour::Pilot pilot_;
  tour::Navigator navigator_;
  tour::Sampler sampler_;
  tour::Lessons lessons_;
  tour::Itinerary itinerary_;

  Phase phase_ = Phase::kLookingRound;
  tour::Stop stop_;
  double deadline_ = 0;        // Of the phase.
  double error_at_start_ = 0;  // Of the drive.
  double heading_ = 0;
  double left_to_turn_ = 0;
  std::optional<double> facing_since_;

  std::optional<double> started_at_;
  std::optional<double> seen_at_;  // When the latest frame was captured.
  double now_ = 0;
  double fitted_at_ = 0;
  double next_study_ = -std::numeric_limits<double>::infinity();
  double last_fit_ = next_study_;
  std::vector<Signature> signatures_;
  int studies_ = 0;
  int signature_spacing_ = 2;
  int stops_ = 0;
  int restarts_ = 0;
  bool out_of_time_ = false;
};

Result<Tour> Tour::start(Body& body, const Profile& profile, const Pose& pose,
                         const TourOptions& options) {
  const std::optional<Camera> camera = profile.camera.placed();
  if (!camera || !profile.camera.placement || profile.camera.view == View::kOverhead) {
    return fail("no_placement",
                "a tour needs a camera on the robot whose optics and place are known; 'ocellus "
                "calibrate' finds them on any field with lines");
  }
  if (!profile.has_colors() || !profile.field.floor.size) {
    return fail("no_floor_size", "a tour needs a field's description with the floor's size");
  }
  const Vec2 corner = *profile.field.floor.size / 2;
  const bool on_floor =
      std::abs(pose.position.x) < corner.x && std::abs(pose.position.y) < corner.y;
  if (!on_floor || !std::isfinite(pose.heading)) {
    return fail("bad_pose", "a tour must start on the floor, within {:g} and {:g} m of its centre",
                corner.x, corner.y);
  }
  for (const double value : {options.speed, options.spin, options.position_error,
                             options.heading_error, options.time_limit}) {
    if (!(value > 0) || std::isinf(value)) {
      return fail("usage", "a tour's speeds, errors and time limit must be finite and above 0");
    }
  }
  Profile own = profile;
  if (own.camera.hidden.empty()) own.camera.hidden.reset(own.camera.size);
  const double error_px = edge_error(camera->size, *profile.camera.placement);
  return Tour(std::make_unique<Guide>(body, std::move(own), *camera, error_px, pose, options));
}

Tour::Tour(std::unique_ptr<Guide> guide) : guide_(std::move(guide)) {}
Tour::Tour(Tour&&) noexcept = default;
Tour& Tour::operator=(Tour&&) noexcept = default;
Tour::~Tour() = default;

Result<> Tour::cycle(double now) { return guide_->cycle(now); }
bool Tour::is_over() const { return guide_->is_over(); }
Pose Tour::pose() const { return guide_->pose(); }
const Palette& Tour::palette() const { return guide_->palette(); }
TourResult Tour::result() const { return guide_->result(); }

}  // namespace ocellus
