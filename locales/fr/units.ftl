### Problems, objects, layers and models in a listing's file.

