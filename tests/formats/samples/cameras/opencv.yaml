%YAML:1.0
---
calibration_time: "Mon Mar  2 10:00:00 2026"
image_width: 640
image_height: 480
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 400., 0., 3.2e+02, 0., 410.,
       240., 0., 0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data: [ -1.0e-01, 2.0e-02, 3.0e-03, 4.0e-03, 5.0e-03 ]
