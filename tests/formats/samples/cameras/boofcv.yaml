pinhole: {fx: 400.0, fy: 410.0, cx: 320.0, cy: 240.0, width: 640, height: 480, skew: 0.25}
model: omnidirectional_universal
radial_tangential:
  radial:
  - -0.1
  - 0.02
  t1: 0.003
  t2: 4.0E-3
mirror_offset: 1.1
