# RoboCupJunior Soccer, 2020 rules.
colors: {field: green, white: white, black: black, orange: orange, yellow: yellow, blue: blue}
floor: {color: field, size: [2.43, 1.82]}
walls: {color: black, height: 0.22}
lines:
  color: white
  width: 0.02
  segments:
    - [-0.955, -0.65, 0.955, -0.65]  # boundary
    - [-0.955, 0.65, 0.955, 0.65]
    - [-0.955, -0.65, -0.955, 0.65]
    - [0.955, -0.65, 0.955, 0.65]
    - [-0.715, -0.2, -0.715, 0.2]  # penalty areas
    - [-0.955, -0.34, -0.855, -0.34]
    - [-0.955, 0.34, -0.855, 0.34]
    - [0.715, -0.2, 0.715, 0.2]
    - [0.955, -0.34, 0.855, -0.34]
    - [0.955, 0.34, 0.855, 0.34]
  arcs:
    - [-0.855, 0.2, 0.14, 0, 1.5708]  # their rounded corners
    - [-0.855, -0.2, 0.14, 4.7124, 6.2832]
    - [0.855, 0.2, 0.14, 1.5708, 3.1416]
    - [0.855, -0.2, 0.14, 3.1416, 4.7124]
landmarks:  # the goals' back walls
  - {name: yellow_goal, color: yellow, from: [-1.019, -0.3], to: [-1.019, 0.3], z: [0, 0.1]}
  - {name: blue_goal, color: blue, from: [1.019, -0.3], to: [1.019, 0.3], z: [0, 0.1]}
movables:
  - {name: ball, color: orange, diameter: 0.065}
