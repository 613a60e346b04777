cam0:
  camera_model: pinhole
  intrinsics: [400, 410, 320, 240]
  distortion_model: radtan
  distortion_coeffs: [-0.1, 0.02, 0.003, 0.004]
  resolution: [640, 480]
cam1:
  camera_model: pinhole
  intrinsics: [400, 410, 320, 240]
  distortion_model: equidistant
  distortion_coeffs: [-0.1, 0.02, 0.003, 0.004]
  resolution: [640, 480]
cam2:
  camera_model: omni
  intrinsics: [1.7, 400, 410, 320, 240]
  distortion_model: radtan
  distortion_coeffs: [-0.1, 0.02, 0.003, 0.004]
  resolution: [640, 480]
cam3:
  camera_model: ds
  intrinsics: [-0.2, 0.6, 400, 410, 320, 240]
  distortion_model: none
  distortion_coeffs: []
  resolution: [640, 480]
cam4:
  camera_model: eucm
  intrinsics: [0.6, 1.1, 400, 410, 320, 240]
  distortion_model: none
  distortion_coeffs: []
  resolution: [640, 480]
cam5:
  camera_model: pinhole
  intrinsics: [400, 410, 320, 240]
  distortion_model: fov
  distortion_coeffs: [0.9]
  resolution: [640, 480]
