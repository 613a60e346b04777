# RoboCup Small Size League, division B, 2026 rules. The floor ends at the walls.
# The rules give no height or colour for the walls: these are typical.
colors: {field: green, white: white, black: black, orange: orange,
         yellow: yellow, blue: blue, pink: pink, green: light green}
floor: {color: field, size: [9.6, 6.6]}
walls: {color: black, height: 0.1}
lines:
  color: white
  width: 0.01
  segments:
    - [-4.5, -3, 4.5, -3]  # boundary
    - [-4.5, 3, 4.5, 3]
    - [-4.5, -3, -4.5, 3]
    - [4.5, -3, 4.5, 3]
    - [0, -3, 0, 3]  # halfway line
    - [-4.5, 0, 4.5, 0]  # goal to goal
    - [-3.5, -1, -3.5, 1]  # defense areas
    - [-4.5, -1, -3.5, -1]
    - [-4.5, 1, -3.5, 1]
    - [3.5, -1, 3.5, 1]
    - [4.5, -1, 3.5, -1]
    - [4.5, 1, 3.5, 1]
  arcs:
    - [0, 0, 0.5, 0, 6.2832]  # centre circle
movables:
  - {name: ball, color: orange, diameter: 0.043}
markers: ssl
