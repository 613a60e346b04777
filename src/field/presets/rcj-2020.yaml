# RoboCupJunior Soccer, 2020 rules, with the orange ball of the Open league.
# The lines lie 25 cm from the walls, which makes them 1.93 by 1.32 m.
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
    - [-0.725, -0.34, -0.725, 0.34]  # penalty areas
    - [-0.955, -0.34, -0.725, -0.34]
    - [-0.955, 0.34, -0.725, 0.34]
    - [0.725, -0.34, 0.725, 0.34]
    - [0.955, -0.34, 0.725, -0.34]
    - [0.955, 0.34, 0.725, 0.34]
landmarks:  # the goals' back walls
  - {name: yellow_goal, color: yellow, from: [-1.039, -0.3], to: [-1.039, 0.3], z: [0, 0.1]}
  - {name: blue_goal, color: blue, from: [1.039, -0.3], to: [1.039, 0.3], z: [0, 0.1]}
movables:
  - {name: ball, color: orange, diameter: 0.065}
