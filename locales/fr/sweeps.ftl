### Sweeps.

## Sizes and seeds

sweep-sizes-help = écrivez par exemple { $a }, { $b } ou { $c }
sweep-mixed-sizes = les tailles n'ont pas toutes la même forme
sweep-several-ranges = un seul des nombres d'une taille peut être un intervalle
sweep-too-many-numbers = il y a trop de nombres
sweep-too-many-sizes = un balayage porte sur { NUMBER($limit) } tailles au plus
sweep-too-many-sizes-help = citez-en quelques-unes, comme dans `ring:10,100,1000`
sweep-empty-range = l'intervalle { $first }..{ $last } est vide
sweep-no-seeds = --seeds doit valoir au moins 1
sweep-last-seed = --seed: la dernière graine dépasserait { $limit }
sweep-too-many-runs = { $count } exécutions dépassent la limite de { NUMBER($limit) }
sweep-too-many-parts = à elles toutes, ces exécutions dépassent la limite de { NUMBER($limit) } processus et liens
sweep-too-large-help = prenez moins de graines, moins de réseaux ou des réseaux plus petits
sweep-no-threads = impossible de lancer les fils d'exécution : { $cause }

## Series and notes

sweep-series-with-ids = { $name }, identifiants { $order ->
    [ascending] croissants
    [descending] décroissants
    [random] aléatoires
   *[other] { $order }
}
sweep-faulty-runs = { NUMBER($n) } { NUMBER($n) ->
    [one] exécution retenue a
   *[other] exécutions retenues ont
} subi des fautes ; le coût du cours vaut pour les exécutions sans faute
sweep-divided-by-entries = { $formula } ÷ entrées

## Tables

sweep-seed = graine { $seed }
sweep-seeds = graines { $first } à { $last }
sweep-title = Balayage sur { $on }
sweep-least = min
sweep-mean = moy
sweep-most = max
sweep-column-messages = messages
sweep-column-textbook = cours
sweep-column-bits = bits
sweep-series-per-entry = { $series }, par entrée
sweep-series-with-textbook = { $series } ; cours : { $formula }
sweep-on-average = en moyenne { $formula }
sweep-remark-violated = { NUMBER($n) } en violation
sweep-remark-incomplete = { NUMBER($n) } { NUMBER($n) ->
    [one] incomplète
   *[other] incomplètes
}
sweep-remark-without-entry = { NUMBER($n) } sans entrée
sweep-remark-differing = { NUMBER($n) } en désaccord avec le cours

## Failed runs and the verdict

sweep-first-violated = La première viole { $property }.
sweep-first-incomplete = La première ne s'est pas terminée.
sweep-failed-runs = { $series } : { $verdict } dans { n-runs }.
sweep-verdict-in-all = { $verdict } dans { n-runs }
sweep-verdict-in-some = { $verdict } dans { NUMBER($failed) } { NUMBER($failed) ->
    [one] exécution
   *[other] exécutions
} sur { NUMBER($n) }
sweep-figures-leave-out = Les chiffres laissent de côté { n-runs }.

## Plots

sweep-nothing-to-plot = { $file } n'est pas écrit : aucune exécution n'est retenue
sweep-plot-format = --plot: le nom d'un graphique se termine par .svg, ce qui n'est pas le cas de `{ $file }`
sweep-too-many-series = --plot: { $count } séries dépassent la limite de { $limit }
plot-cost-per-entry = { $cost } par entrée
plot-messages = Messages
plot-bits = Bits
plot-depth = Profondeur
plot-either-unit = { $one } ou { $other }
plot-time = Temps, en { $units }
plot-title = { $cost } sur { $on }
plot-axis-links = liens, m
plot-axis-processes = processus, n
plot-single-points = Points : une exécution chacun.
plot-mean-points = Points : la moyenne de { n-runs }, avec une barre du minimum au maximum.
plot-lines = Courbes : le cours.
plot-left-out = { NUMBER($n) ->
    [one] Écartée
   *[other] Écartées
} : { n-runs } en échec ou sans entrée.
plot-hidden = Hors de l'échelle logarithmique : { NUMBER($n) } { NUMBER($n) ->
    [one] point
   *[other] points
} à 0.
plot-options = Avec { $options }
