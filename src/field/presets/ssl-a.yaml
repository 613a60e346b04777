# RoboCup Small Size League, division A.
colors: {field: green, white: white, black: black, orange: orange, yellow: yellow, blue: blue, pink: pink, green: lime}
floor: {color: field, size: [12.6, 9.6]}
walls: {color: black, height: 0.1}
lines:
  color: white
  width: 0.01
  segments:
    - [-5.995, -4.495, 5.995, -4.495]  # boundary
    - [-5.995, 4.495, 5.995, 4.495]
    - [-5.995, -4.495, -5.995, 4.495]
    - [5.995, -4.495, 5.995, 4.495]
    - [0, -4.495, 0, 4.495]  # halfway line
    - [-5.995, 0, 5.995, 0]  # goal to goal
    - [-4.205, -1.795, -4.205, 1.795]  # defense areas
    - [-5.995, -1.795, -4.205, -1.795]
    - [-5.995, 1.795, -4.205, 1.795]
    - [4.205, -1.795, 4.205, 1.795]
    - [5.995, -1.795, 4.205, -1.795]
    - [5.995, 1.795, 4.205, 1.795]
  arcs:
    - [0, 0, 0.495, 0, 6.2832]  # centre circle
movables:
  - {name: ball, color: orange, diameter: 0.043}
markers: ssl
