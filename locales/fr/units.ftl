### Problems, objects, layers and models in a listing's file.

## Finding a problem or an algorithm

two-problems = un listing ne résout qu'un seul problème
two-problems-help = supprimez l'une de ces lignes
unit-name-is-path = `{ $name }` est un chemin, alors qu'il faut ici un simple nom
unit-name-is-path-help = placez le fichier à côté de celui-ci, et écrivez son nom sans `.jeton`
unit-file-unreadable-help = corrigez ce fichier
unit-file-too-large = { $file } dépasse la limite de { $most } Kio
unit-file-too-large-help = raccourcissez ce fichier
file-lacks-unit = { $file } ne contient aucun { $unit ->
    [problem] problème
   *[algorithm] algorithme
}
file-lacks-unit-help = écrivez-en un dans ce fichier, en commençant par `{ $keyword } { $name }`
unit-not-found = { $unit ->
    [problem] problème
   *[algorithm] algorithme
} inconnu : `{ $name }`
problem-not-found-help = écrivez-le dans ce fichier ou dans un fichier { $name }.jeton placé à côté, ou choisissez parmi { $known }
algorithm-not-found-help = écrivez-le dans ce fichier ou dans un fichier { $name }.jeton placé à côté, ou prenez-en un dans `jeton list`

## Roles and layers

number-not-constant = ce nombre doit être connu avant l'exécution de l'algorithme
number-not-constant-help = écrivez-le avec des nombres et des constantes, sans `n`
role-size-out-of-range = un rôle compte au moins 1 processus, et l'ensemble des rôles en compte au plus { $most }
role-size-out-of-range-help = écrivez un autre nombre que { $count }
layers-need-range = les couches se numérotent par un intervalle
layers-range-empty = cet intervalle est vide
layers-range-help = écrivez par exemple `case[1..3]`
layers-too-many = un algorithme a au plus { $most } couches
layers-too-deep = les couches s'empilent sur { $most } niveaux au plus
layers-too-large = les couches dépassent la limite de { $most } Kio
fewer-layers-help = utilisez moins de couches
layer-on-itself = `{ $name }` reposerait sur lui-même : { $circle }
layer-on-itself-help = supprimez l'un de ces `{ $uses }`
layer-has-roles = `{ $name }` a des rôles, et ne peut donc pas servir de couche
layer-has-roles-help = gardez les rôles dans l'algorithme du dessus

## A model's properties

model-reads-missing = la propriété « { $property } » du modèle lit { $kind ->
    [ghost] la variable fantôme
    [shared] la variable fantôme partagée
    [symbol] le symbole
    [message] le message
   *[variable] la variable
} `{ $name }`, qui manque dans ce listing
model-reads-missing-help = déclarez `{ $code }`, et faites-en le même usage que le modèle
property-of-model = { $description } du modèle
