%YAML:1.0
# The parameters of all five models, of which a real file has one's.
model_type: MEI
image_width: 640
image_height: 480
mirror_parameters: {xi: 1.4}
distortion_parameters: {k1: 0.1, k2: 0.2, k3: 3, k4: 4, k5: 5, k6: 6, p1: 0.03, p2: 0.04}
projection_parameters: {gamma1: 400, gamma2: 410, u0: 320, v0: 240, fx: 401, fy: 411, cx: 321, cy: 241,
   mu: 402, mv: 412, k2: 1, k3: 2, k4: 3, k5: 4}
poly_parameters: {p0: -200, p1: 0, p2: 0.002, p3: 0, p4: 0}
affine_parameters: {ac: 1.5, ad: 0.25, ae: 0, cx: 322, cy: 242}
