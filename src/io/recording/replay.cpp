// A recording as a body, and as a source of frames.

#include <algorithm>

#include "../clip.hpp"
#include "ocellus/io/recorded_body.hpp"

namespace ocellus {
namespace {

ImageBuffer copy_of(const ImageView& image) {
  ImageBuffer copy(image);
  std::copy_n(image.data, copy.bytes().size(), copy.bytes().data());
  return copy;
}

class RecordedClip final : public Clip {
 public:
  RecordedClip(Recording recording, std::filesystem::path path, const SourceOptions& options)
      : recording_(std::move(recording)), path_(std::move(path)), options_(options) {}

  Result<std::optional<Frame>> next() override {
    for (;;) {
      const auto message = recording_.next();
      if (!message) return fail(message.error());
      if (!*message) return std::nullopt;
      const auto* const recorded = std::get_if<RecordedFrame>(&**message);
      if (recorded == nullptr) continue;
      if (recorded->camera == 0) {
        Frame frame = frame_of(*recorded, path_);
        if (frame.file == path_) frame.number = frames_++;
        return frame;
      }
      if (std::exchange(has_other_cameras_, true)) continue;
      options_.on_note(
          {"left_out",
           fmt::format("{} holds several cameras, and only the first is read", path_.string())});
    }
  }

 private:
  Recording recording_;
  std::filesystem::path path_;
  const SourceOptions& options_;
  std::int64_t frames_ = 0;
  bool has_other_cameras_ = false;
};

}  // namespace

Frame frame_of(const RecordedFrame& frame, const std::filesystem::path& recording) {
  const std::filesystem::path name = std::filesystem::path(frame.file).filename();
  return {copy_of(frame.image), name.empty() ? recording : recording / name, frame.number,
          frame.time};
}

Result<std::unique_ptr<Clip>> open_recording(const std::filesystem::path& path,
                                             const SourceOptions& options) {
  auto recording = Recording::open(path, options.on_note);
  if (!recording) return fail(recording.error());
  return std::make_unique<RecordedClip>(std::move(*recording), path, options);
}

Result<Senses> RecordedBody::sense(double now) {
  Result<Senses> senses = body_.sense(now);
  if (senses) {
    if (senses->frame) recorder_.add(RecordedFrame{senses->frame->image, senses->frame->time});
    for (const TimedPose& pose : senses->poses) recorder_.add(pose);
    for (const WheelReading& reading : senses->wheels) recorder_.add(reading);
  }
  recorder_.add(RecordedSense{now, senses ? std::nullopt : std::optional(senses.error())});
  return senses;
}

Result<> RecordedBody::drive(const Twist& command, double now) {
  Result<> sent = body_.drive(command, now);
  recorder_.add(RecordedCommand{now, command});
  return sent;
}

ReplayedBody::ReplayedBody(Recording recording, const Chassis& chassis)
    : recording_(std::move(recording)), chassis_(chassis) {
  read_ahead();
}

void ReplayedBody::read_ahead() {
  const double before = next_ ? next_->time : 0;
  ahead_ = {};
  commands_.clear();
  for (next_.reset(); !next_;) {
    const auto read = recording_.next();
    if (!read) {
      next_ = {before, read.error()};
    } else if (!*read) {
      return;
    } else if (const auto* frame = std::get_if<RecordedFrame>(&**read)) {
      ahead_.image = copy_of(frame->image);
      ahead_.frame_time = frame->time;
    } else if (const auto* pose = std::get_if<TimedPose>(&**read)) {
      ahead_.poses.push_back(*pose);
    } else if (const auto* reading = std::get_if<WheelReading>(&**read)) {
      ahead_.wheels.push_back(*reading);
    } else if (const auto* command = std::get_if<RecordedCommand>(&**read)) {
      commands_.push_back(*command);
    } else if (const auto* sense = std::get_if<RecordedSense>(&**read)) {
      next_ = *sense;
    }
  }
}

std::optional<double> ReplayedBody::next_time() const {
  return next_ ? std::optional(next_->time) : std::nullopt;
}

Result<Senses> ReplayedBody::sense(double now) {
  given_ = {};
  // Two calls at one time were two calls then, too.
  for (bool is_due = next_ && next_->time <= now; is_due;) {
    const RecordedSense sense = *next_;
    if (!commands_.empty() && !parted_at_) parted_at_ = commands_.front().time;
    if (ahead_.image) {
      given_.image = std::move(ahead_.image);
      given_.frame_time = ahead_.frame_time;
    }
    given_.poses.insert(given_.poses.end(), ahead_.poses.begin(), ahead_.poses.end());
    given_.wheels.insert(given_.wheels.end(), ahead_.wheels.begin(), ahead_.wheels.end());
    read_ahead();
    if (sense.problem) return fail(*sense.problem);
    is_due = sense.time < now && next_ && next_->time <= now;
  }
  Senses senses{.poses = given_.poses, .wheels = given_.wheels};
  if (given_.image) senses.frame = {given_.image->view(), given_.frame_time};
  return senses;
}

Result<> ReplayedBody::drive(const Twist& command, double now) {
  const auto fields = [](const Twist& twist) {
    return std::tuple(twist.forward, twist.left, twist.spin);
  };
  if (!commands_.empty() && fields(commands_.front().twist) == fields(command)) {
    commands_.erase(commands_.begin());
  } else if (!parted_at_ && (next_ || !commands_.empty())) {
    parted_at_ = now;
  }
  return {};
}

}  // namespace ocellus
