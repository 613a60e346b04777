# RoboCupJunior Soccer, 2026 field specification, with the orange golf ball.
colors: {field: green, white: white, black: black, orange: orange, yellow: yellow, blue: blue}
floor: {color: field, size: [2.43, 1.82]}
walls: {color: black, height: 0.22}
lines:
  color: white
  width: 0.02
  segments:
    - [-1.085, -0.78, 1.085, -0.78]  # boundary
    - [-1.085, 0.78, 1.085, 0.78]
    - [-1.085, -0.78, -1.085, 0.78]
    - [1.085, -0.78, 1.085, 0.78]
    - [-0.855, -0.25, -0.855, 0.25]  # penalty areas
    - [-1.085, -0.39, -0.995, -0.39]
    - [-1.085, 0.39, -0.995, 0.39]
    - [0.855, -0.25, 0.855, 0.25]
    - [1.085, -0.39, 0.995, -0.39]
    - [1.085, 0.39, 0.995, 0.39]
  arcs:
    - [-0.995, 0.25, 0.14, 0, 1.5708]  # their rounded corners
    - [-0.995, -0.25, 0.14, 4.7124, 6.2832]
    - [0.995, 0.25, 0.14, 1.5708, 3.1416]
    - [0.995, -0.25, 0.14, 3.1416, 4.7124]
landmarks:  # the goals' back walls
  - {name: yellow_goal, color: yellow, from: [-1.169, -0.3], to: [-1.169, 0.3], z: [0, 0.1]}
  - {name: blue_goal, color: blue, from: [1.169, -0.3], to: [1.169, 0.3], z: [0, 0.1]}
movables:
  - {name: ball, color: orange, diameter: 0.042}
