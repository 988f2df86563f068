### Problems, objects, layers and models in a listing's file.

## Finding a problem or an algorithm

two-problems = a listing solves one problem
two-problems-help = remove one of these lines
unit-name-is-path = `{ $name }` is a path, and only a name can stand here
unit-name-is-path-help = put the file beside this one, and write its name without `.jeton`
unit-file-unreadable-help = mend that file
unit-file-too-large = { $file } is larger than the limit of { $most } KiB
unit-file-too-large-help = make it shorter
file-lacks-unit = { $file } holds no { $unit }
file-lacks-unit-help = begin one there with `{ $keyword } { $name }`
unit-not-found = unknown { $unit } `{ $name }`
problem-not-found-help = write it in this file or as { $name }.jeton beside it, or choose from { $known }
algorithm-not-found-help = write it in this file or as { $name }.jeton beside it, or take one from `jeton list`

## Roles and layers

number-not-constant = this number must be known before the algorithm runs
number-not-constant-help = write it with numbers and constants, and without `n`
role-size-out-of-range = a role has at least 1 process, and all roles together have at most { $most }
role-size-out-of-range-help = write another number than { $count }
layers-need-range = layers are numbered by a range
layers-range-empty = this range is empty
layers-range-help = write it like `slot[1..3]`
layers-too-many = an algorithm has at most { $most } layers
layers-too-deep = layers stand at most { $most } deep
layers-too-large = the layers are larger than the limit of { $most } KiB
fewer-layers-help = use fewer layers
layer-on-itself = `{ $name }` would stand on itself: { $circle }
layer-on-itself-help = remove one of these `{ $uses }`
layer-has-roles = `{ $name }` has roles, so it cannot be a layer
layer-has-roles-help = keep the roles in the algorithm on top

## A model's properties

model-reads-missing = the model's property "{ $property }" reads the { $kind ->
    [ghost] ghost variable
    [shared] shared ghost
    [symbol] symbol
    [message] message
   *[variable] variable
} `{ $name }`, which this listing lacks
model-reads-missing-help = declare `{ $code }`, and use it as the model does
property-of-model = { $description } of the model
