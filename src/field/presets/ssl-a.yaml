# RoboCup Small Size League, division A, 2026 rules. The floor ends at the walls.
# The rules give no height or colour for the walls: these are typical.
colors: {field: green, white: white, black: black, orange: orange,
         yellow: yellow, blue: blue, pink: pink, green: light green}
floor: {color: field, size: [13.2, 9.6]}
walls: {color: black, height: 0.1}
lines:
  color: white
  width: 0.01
  segments:
    - [-6, -4.5, 6, -4.5]  # boundary
    - [-6, 4.5, 6, 4.5]
    - [-6, -4.5, -6, 4.5]
    - [6, -4.5, 6, 4.5]
    - [0, -4.5, 0, 4.5]  # halfway line
    - [-6, 0, 6, 0]  # goal to goal
    - [-4.2, -1.8, -4.2, 1.8]  # defense areas
    - [-6, -1.8, -4.2, -1.8]
    - [-6, 1.8, -4.2, 1.8]
    - [4.2, -1.8, 4.2, 1.8]
    - [6, -1.8, 4.2, -1.8]
    - [6, 1.8, 4.2, 1.8]
  arcs:
    - [0, 0, 0.5, 0, 6.2832]  # centre circle
movables:
  - {name: ball, color: orange, diameter: 0.043}
markers: ssl
