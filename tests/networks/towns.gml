# Four towns
Creator "Jeton's tests"
graph
[
  edge [ source "a" target "b" weight 2.5 capacity +INF ]
  node [ id "a" graphics [ x 10.0 y 20.0 ] LabelGraphics [ text "Orl&eacute;ans" ] ]
  node [ id "south" isGroup 1 ]
  node [ id "b" label "Blois" gid "south" ] # In the group
  node [ id "c" height NAN ]
  node [ id "d" note "a ] and a #" ]
  edge [ source "b" target "c" weight 1.2E+3 ]
  edge [ source "c" target "d" Weight 7 graphics [ Line [ point [ x 1 y 2 ] ] ] ]
  edge [ source "d" target "b" weight .125 ]
]
