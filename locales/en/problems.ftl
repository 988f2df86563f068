### Problems, their properties and their violations.

