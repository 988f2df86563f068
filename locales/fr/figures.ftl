### Diagrams and figures.

## The options of `jeton draw`

draw-states-needs-algorithm = --states demande un algorithme, et non l'enregistrement d'une exécution
draw-hide-conflicts = les estampilles et les coupes dépendent de tous les messages
draw-hide-conflicts-help = retirez --hide
draw-stale-frame = { $file } ne provient pas de cette exécution
draw-frames-written = { NUMBER($n) } { NUMBER($n) ->
    [one] image
   *[other] images
} : { $first } à { $last }
figure-unknown-format = format de figure inconnu
figure-pdf-help = écrivez un fichier .tex, et compilez-le avec pdflatex
figure-bitmap-help = écrivez un fichier .svg, et convertissez-le, par exemple avec rsvg-convert
figure-extension-help = terminez son nom par .svg, .tex, .dot, .html ou .log
figure-flag-not-for-page = { $flag } ne s'applique pas à une page, qui contient déjà tout
figure-flag-not-for-log = { $flag } ne s'applique pas à un journal
figure-flag-help = retirez cette option, ou écrivez un fichier .svg ou .tex
figure-flag-not-for-network = { $flag } s'applique au diagramme espace-temps, et non au réseau
figure-too-many-variables = --show accepte au plus { $most } variables
figure-too-many-cuts = une figure accepte au plus { $most } coupes
figure-steps-malformed = écrivez deux numéros de pas, comme dans 10..40, ou un seul, comme dans 10.. ou ..40
figure-steps-from-one = les pas sont numérotés à partir de 1
figure-steps-empty = l'intervalle { $first }..{ $last } est vide
figure-steps-past-end = --steps: l'exécution n'a que { $steps }
figure-no-variables = ce fichier n'enregistre aucune variable
figure-unknown-variable = variable inconnue `{ $name }`
figure-cut-outside = la coupe ne tient pas dans les pas { NUMBER($first) } à { NUMBER($last) }
figure-cut-outside-help = { NUMBER($n) ->
    [one] --steps { $steps } la contient
   *[other] --steps { $steps } contient toutes les coupes
}
figure-no-frames = --frames: l'exécution n'a aucun pas

## Figures that are too large. Each `figure-for-…` is a purpose in `figure-run-too-large`.

figure-run-too-large = { $is_part ->
    [true] cette partie de l'exécution
   *[false] l'exécution
} est trop grande pour { $purpose } : elle a { $size }, et la limite est de { NUMBER($most) }
figure-for-frames = --frames
figure-for-log = un journal d'autant de processus
figure-for-network = une figure
figure-for-diagram = un diagramme espace-temps
figure-for-vectors = des estampilles vectorielles
figure-fewer-frames = dessinez-en une partie avec --steps A..B, ou écrivez un fichier .html
figure-stop-sooner = arrêtez-la plus tôt avec --max-steps
figure-smaller-network = prenez un réseau plus petit, ou écrivez un fichier .html
figure-fewer-steps = dessinez-en une partie avec `jeton draw --steps A..B`, dessinez le réseau avec --network, ou écrivez un fichier .html
figure-draw-network = dessinez le réseau avec --network
figure-take-lamport = prenez --stamps lamport
figure-write-svg = écrivez un fichier .svg
figure-part-or-svg = { $part } ; sinon, écrivez un fichier .svg
figure-too-many-pixels = la figure fait { NUMBER($pixels) } pixels { $is_wide ->
    [true] de large
   *[false] de haut
}, et beaucoup de visionneuses en refusent plus de { NUMBER($most) }
figure-too-long-for-tex = la figure est trop grande pour TeX : elle mesure { NUMBER($side) } points, et la limite est de { NUMBER($most) }
figure-too-full-for-tex = la figure est trop grande pour TeX : elle compte { NUMBER($shapes) } formes, et la limite est de { NUMBER($most) }
figure-part-fits = `jeton draw` avec --steps { $first }..{ $last } en donne une partie assez petite

## Notes

figure-no-steps = l'exécution n'a aucun pas ; pour des demandes en nombre illimité, donnez un ordonnancement avec --schedule
figure-characters-as-codes = les caractères qui manquent à pdflatex sont écrits sous forme de codes, [U+…] ; le SVG les conserve
figure-tikz-usage = Compilez ce fichier avec pdflatex, incluez-le par \input dans un document qui a \usepackage{"{"}tikz{"}"}, ou collez son dessin.

## Titles and captions

figure-title-after = { $title }, après le pas { NUMBER($last) } sur { NUMBER($all) }
figure-title-step = { $title }, pas { NUMBER($last) } sur { NUMBER($all) }
figure-title-steps = { $title }, pas { NUMBER($first) } à { NUMBER($last) } sur { NUMBER($all) }
figure-violated = La propriété { $property } est violée : { $sentence }
figure-heading = { $repeats ->
    [true] Pas { $step } sur { $all }, dans le cycle : { $action }
   *[false] Pas { $step } sur { $all } : { $action }
}
figure-process-does = { $is_number ->
    [true] le processus { $name } { $action }
   *[false] { $name } { $action }
}
figure-process-has = { $is_number ->
    [true] processus { $name }, { $action }
   *[false] { $name }, { $action }
}
figure-starts = démarre
figure-requests = fait une demande
figure-releases = libère la ressource
figure-restarts = redémarre
figure-clauses = { $first } ; { $second }
figure-a-send = envoi
figure-a-receipt = réception
figure-announces = annonce { $what }

## Roles

figure-role-waiting = en attente
figure-role-inside = dedans
figure-role-informed = informé
figure-role-knows-leader = connaît l'élu
figure-role-leader = élu
figure-role-active = actif
figure-role-recorded = état enregistré
figure-role-privileged = privilégié
figure-role-done = terminé
figure-role-decided = a décidé
figure-role-aborted = a annulé
figure-role-crashed = en panne
figure-role-liar = menteur

## The space-time diagram

figure-round = { $unit ->
    [round] ronde { $number }
   *[step] pas { $number }
}
figure-repeats = se répète à l'infini
legend-violation = la violation
legend-earlier-steps = pas précédents
legend-elected = élu
figure-copy = { $message } (doublon)
figure-and-more = et { $n } { NUMBER($n) ->
    [one] autre
   *[other] autres
}
legend-lamport = estampille de Lamport
legend-vector = estampille vectorielle, processus du haut en premier
legend-in-flight = en transit
legend-lost = perdu
legend-overwritten = écrasé
legend-orphan = { NUMBER($n) ->
    [one] reçu dans la coupe, envoyé hors de la coupe
   *[other] reçu dans une coupe, envoyé hors de cette coupe
}
legend-snapshot = la coupe de l'instantané
legend-cut = la coupe
legend-judged-cut = { $is_consistent ->
    [true] une coupe cohérente
   *[false] une coupe incohérente
}
legend-named-cut = la coupe { $name }
legend-named-judged-cut = { $is_consistent ->
    [true] { $name } : une coupe cohérente
   *[false] { $name } : une coupe incohérente
}

## The network

figure-initiator = initiateur
figure-id = id { $id }
legend-to-parent = vers le père
legend-in-tree = dans l'arbre
legend-channel = en transit, le plus ancien au plus près du lien
figure-message-to = { $message } vers { $to }

## The graph of configurations

states-needs-figure = --states s'applique à une figure
states-needs-figure-help = écrivez un fichier .svg, .tex ou .dot
states-size = { NUMBER($n) } { NUMBER($n) ->
    [one] configuration
   *[other] configurations
} et { $steps }
states-too-large = le graphe a { $found }, et la limite est de { $most }
states-too-large-help = prenez un cas plus petit, ou écrivez un fichier .dot
states-too-large-for-tex = la figure est trop grande pour TeX
states-key = Chaque case donne { $variables } pour chacun des processus, dans l'ordre.
states-key-legitimate = Les configurations à fond coloré sont légitimes.

## Timelines and plots

figure-process = processus { $name }
figure-log-scale = { $axis } (échelle logarithmique)
