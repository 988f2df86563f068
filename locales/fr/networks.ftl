### Networks and their files.

## Weights

weight-negative = le poids { $weight } est négatif
weight-too-large = le poids { $weight } est trop grand
weight-too-many-digits = le poids { $weight } a trop de chiffres
weight-not-a-number = le poids `{ $weight }` n'est pas un nombre
weights-too-large = la somme des poids dépasse la limite de 2^62
weights-too-large-help = écrivez-les dans une unité plus grande

## Processes and links

network-empty-name = un processus a un nom vide
network-no-process = le réseau n'a aucun processus
network-merged-links = { NUMBER($n) } { NUMBER($n) ->
    [one] lien répété fusionné
   *[other] liens répétés fusionnés
}
network-dropped-loops = { NUMBER($n) } { NUMBER($n) ->
    [one] boucle supprimée
   *[other] boucles supprimées
}
network-default-weights = poids 1 donné à { n-links } sans poids
network-rounded-weights = poids arrondis à { NUMBER($n) } { NUMBER($n) ->
    [one] décimale
   *[other] décimales
}
network-unknown-process = processus `{ $name }` inconnu
network-unknown-process-help = les processus vont de 1 à { $last }
network-too-many-processes = { $count } processus dépassent la limite de { NUMBER($limit) }
network-too-many-links = { $count } liens dépassent la limite de { NUMBER($limit) }
network-shared-label = plusieurs processus ont l'étiquette `{ $label }`
network-shared-label-help = utilisez l'un de leurs noms : { $names }

## Shapes

network-disconnected = le réseau n'est pas connexe : ses { NUMBER($n) } composantes ont pour tailles { $sizes }
network-disconnected-help = ajoutez --largest-component pour ne garder que la plus grande
network-other-degree = le processus { $process } a { NUMBER($n) } { NUMBER($n) ->
    [one] voisin
   *[other] voisins
}, et non { $expected }
network-forks = le processus { $process } a plus de 2 voisins
network-other-link-count = il a { n-links }, et non { $expected }

## Generators and typed links

generator-unknown = réseau `{ $name }` inconnu
generator-misspelt = la taille de `{ $name }` s'écrit en nombres entiers
generator-no-process = il faut au moins 1 processus dans un réseau
generator-small-ring = il faut au moins 3 processus dans un anneau
generator-small-ring-help = le plus petit est `ring:3`
generator-large-hypercube = 2^{ $dimension } processus dépassent la limite de { NUMBER($limit) }
generator-link-count = un réseau connexe de { n-processes } a de { $least } à { $most } liens, et non { $links }
typed-link-malformed = `{ $link }` n'est pas un lien
typed-link-malformed-help = écrivez les liens comme `1-2,2-3`, ou avec des poids comme `1-2=5,2-3=0.5`

## Any file

file-unreadable = impossible de lire : { $cause }
file-too-large = le fichier dépasse la limite de { $limit } Mio
file-other-encoding = ce n'est pas du texte en { $encoding }
file-other-encoding-help = enregistrez le fichier en UTF-8
file-ends-inside = le fichier se termine dans { $what }
file-cut-short = il a peut-être été tronqué
file-too-deep = l'imbrication dépasse la limite de { $limit } niveaux

## The format of a network file

columns-not-two = --columns: `{ $columns }` ne désigne pas deux colonnes
network-file-empty = le fichier est vide
format-without-columns = le format { $format } n'a pas de colonnes
format-without-columns-help = { $flag } sert aux fichiers CSV et aux listes d'arêtes
network-dropped-processes = { n-processes } { NUMBER($n) ->
    [one] écarté
   *[other] écartés
} hors de la plus grande des { $components } composantes
separator-misspelt = écrivez un seul caractère, ou bien space, tab, comma, semicolon ou pipe
format-unsupported = les fichiers { $format } ne sont pas pris en charge
format-unsupported-help = exportez le réseau en GraphML, GML, DOT, JSON node-link, liste d'arêtes ou CSV
format-gephi-project = les projets Gephi ne sont pas pris en charge
format-adjacency-list = les listes d'adjacence ne sont pas prises en charge
format-workbook = les classeurs de tableur ne sont pas pris en charge
format-workbook-help = enregistrez la feuille en CSV
format-compressed = le fichier est compressé
format-compressed-help = décompressez-le d'abord ou, si c'est un classeur, enregistrez la feuille en CSV
format-binary = le fichier contient des données binaires, et non du texte
format-binary-help = s'il décrit un réseau, enregistrez-le en UTF-8

## Nodes, links and attributes in any format

weights-ignore-help = si l'algorithme n'a pas besoin de poids, ajoutez --weight none
weights-named-none-help = les liens ont un attribut `none` ; pour l'ignorer, écrivez --weight=
graph-repeated-id = un deuxième nœud a l'identifiant `{ $id }`
graph-unknown-end = un lien aboutit à `{ $id }`, mais aucun nœud n'a cet identifiant
graph-only-first = seul le premier graphe a été lu
graph-empty-attribute = aucun lien n'a de valeur pour `{ $name }`
graph-unknown-attribute = attribut de lien `{ $name }` inconnu
graph-weights-named-none = attribut `none` pris pour les poids (--weight= l'ignore)
graph-merged-spellings = fusion de { NUMBER($n) } { NUMBER($n) ->
    [one] nœud cité
   *[other] nœuds cités
} deux fois, avec des accents codés de deux façons
graph-ignored-directions = orientation des liens ignorée
graph-look-alikes = `{ $one }` et `{ $other }` gardés distincts
graph-skipped-groups = { NUMBER($n) } { NUMBER($n) ->
    [one] nœud de groupe ignoré
   *[other] nœuds de groupe ignorés
}

## GraphML

graphml-other-root = ce n'est pas du GraphML : le fichier commence par <{ $tag }>
graphml-no-graph = le fichier n'a pas de <graph>
graphml-hyperedge = une hyperarête a { NUMBER($n) } { NUMBER($n) ->
    [one] extrémité
   *[other] extrémités
}, alors qu'un lien en a 2
graphml-locator = un <locator> renvoie à un graphe d'un autre fichier, qui n'est pas lu
graphml-missing-attribute = cet élément <{ $tag }> n'a pas d'attribut `{ $name }`
xml-unknown-encoding = encodage `{ $name }` inconnu
xml-unknown-encoding-help = enregistrez le fichier en UTF-8, et déclarez cet encodage
xml-inside-document = le document XML
xml-malformed = XML mal formé : { $cause }
xml-large-entities = une fois développées, les entités pourraient dépasser la limite de { $limit } Mio

## GML

gml-no-graph = le fichier n'a pas de `graph [ … ]`
gml-missing-end = cette arête n'a pas de clé `{ $key }`
gml-repeated-key = ce bloc `{ $owner }` a une deuxième clé `{ $key }`
gml-inside-list = la liste `{ $key }` qui commence ici
graph-inside-string = la chaîne qui commence ici
gml-inside-entry = l'entrée `{ $key }`
gml-expected-key = on attend une clé GML, et non `{ $found }`
gml-no-value = la clé `{ $key }` n'a pas de valeur

## DOT

dot-end-of-file = la fin du fichier
dot-unexpected = `{ $character }` inattendu
dot-not-a-number = `{ $numeral }` n'est pas un nombre
dot-needs-quotes = un nom qui contient de la ponctuation, ou qui commence par un chiffre, se met entre guillemets droits
dot-inside-comment = le commentaire qui commence ici
dot-inside-html = la chaîne HTML qui commence ici
dot-expected-string = on attend une chaîne entre guillemets après `+`
dot-expected = on attend { $what }, et non { $found }
dot-a-graph = `graph` ou `digraph`
dot-the-end = la fin du fichier après la `{"}"}` du graphe
dot-a-value = une valeur
dot-a-statement = une instruction ou `{"}"}`
dot-an-end = un nœud ou un sous-graphe
dot-a-port = un port
dot-a-further-node = un nœud après `,`
dot-an-attribute = un attribut ou `]`
dot-a-bracket = `[` après `{ $kind }`
dot-a-bracket-help = un processus nommé `{ $kind }` se met entre guillemets droits
dot-other-operator = un `{ $kind }` écrit ses liens avec `{ $right }`, et non `{ $wrong }`

## JSON

json-inside-value = une valeur JSON
json-malformed = JSON mal formé : { $cause }
json-links-and-edges = il y a à la fois `links` et `edges`
json-links-and-edges-help = retirez l'un des deux
json-not-node-link = ce n'est pas du JSON node-link : il n'y a ni `links` ni `edges`
json-not-node-link-help = dans NetworkX, écrivez-le avec `node_link_data`
json-expected-graph = on attend un tableau de nœuds et de liens
json-expected-array = on attend un tableau pour `{ $list }`
json-took-positions = numéros des liens pris pour des positions parmi les nœuds
json-end-without-id = une extrémité est un objet sans `id`
json-position-past-end = un lien aboutit à la position { $position }, mais les nœuds vont de 0 à { $last }
json-shared-name = plusieurs nœuds portent le nom `{ $name }`
json-missing-end = le lien n'a pas de clé `{ $key }`
json-malformed-link = un lien doit être un objet avec `source` et `target`, ou un couple

## Tables: rows and separators

separator-tabs = les tabulations
separator-blanks = les blancs
table-unclosed-quote = un guillemet de cette ligne n'est jamais refermé
separator-unusable = `{ $separator }` ne peut pas séparer des cellules
separator-unusable-help = prenez une espace, une tabulation, ou un caractère ASCII autre que le guillemet droit
separator-chosen = lignes découpées sur { $taken }, en gardant { $other } dans les noms
separator-ambiguous = cette ligne peut relier `{ $a }` à `{ $b }`, ou bien `{ $c }` à `{ $d }`
separator-ambiguous-help = ajoutez --separator { $option } dans le premier cas, sinon --separator space
table-no-ends = aucune ligne ne donne les deux extrémités d'un lien
table-no-ends-given-help = les lignes ont été découpées sur { $separator }, comme le demande --separator
table-no-ends-help = séparez-les par une virgule, un point-virgule, une tabulation ou une espace, ou indiquez un autre caractère avec --separator
table-skipped-titles = { NUMBER($n) } { NUMBER($n) ->
    [one] ligne de titre ignorée
   *[other] lignes de titre ignorées
}
table-only-header = le tableau a un en-tête, mais aucun lien
matrix-without-names = ceci ressemble à une matrice d'adjacence sans noms
matrix-without-names-help = nommez ses lignes et ses colonnes, ou ajoutez --columns 1,2 si chaque ligne est un lien

## Tables: headings and columns

columns-past-end = il n'y a pas de colonne { $column } : le tableau en a { $width }
columns-same = --columns désigne deux fois la même colonne
columns-several-pairs = plusieurs paires de colonnes peuvent être les extrémités
columns-unclear = impossible de savoir quelles sont les deux colonnes des extrémités
columns-unclear-index = impossible de savoir si la première colonne numérote les lignes
columns-among = { $cause }, parmi { $cells }
columns-help = désignez les deux extrémités avec --columns A,B, par leur titre ou leur numéro
columns-or-separator-help = { columns-help }, ou découpez les lignes avec --separator
table-doubtful-header = `{ $a }` et `{ $b }` peuvent être des titres ou des processus
table-doubtful-header-help = ajoutez --columns "{ $a },{ $b }" si ce sont des titres, sinon --columns { $one },{ $other }
table-took-processes = `{ $a }` et `{ $b }` pris pour des processus, et non des titres
table-took-ends = `{ $a }` et `{ $b }` pris pour les extrémités
table-uneven-row = cette ligne a { $n } { NUMBER($n) ->
    [one] cellule
   *[other] cellules
}, mais la première en a { $first }
table-uneven-row-help = écrivez un lien par ligne, et mettez entre guillemets tout nom qui contient une espace ou un séparateur
table-doubtful-counts = cette ligne peut être un lien, ou donner les nombres de nœuds et de liens
table-doubtful-counts-help = faites-la précéder de `#`, ou ajoutez --columns 1,2 si c'est un lien
columns-shared-heading = plusieurs colonnes ont pour titre `{ $name }`
columns-shared-heading-help = désignez-en une par son numéro : { $one } ou { $other }
columns-unknown = colonne `{ $name }` inconnue
columns-unknown-headless-help = le tableau n'a pas d'en-tête : donnez un numéro de 1 à { $width }

## Tables: links and weights

table-took-weights = colonne { $column } prise pour les poids
table-inside-row = cette ligne, qui a moins de cellules que les autres
table-skipped-headers = { NUMBER($n) } { NUMBER($n) ->
    [one] en-tête répété ignoré
   *[other] en-têtes répétés ignorés
}
table-weight-is-end = --weight désigne la colonne { $column }, qui contient une extrémité de chaque lien
table-long-row = cette ligne a { $cells } cellules, ce qui est trop
table-long-row-help = mettez entre guillemets tout nom ou nombre qui contient une espace ou le séparateur
table-missing-end = le lien n'a pas d'extrémité en colonne { $column }
table-malformed-attributes = les attributs `{ $attributes }` sont mal formés ou tronqués
weight-ambiguous = dans le poids `{ $weight }`, le séparateur peut marquer des décimales ou des milliers
weight-ambiguous-help = écrivez `{ $decimal }0` ou `{ $whole }`

## Adjacency matrices

matrix-weight-column = une matrice d'adjacence n'a pas de colonne `{ $name }`
matrix-weight-column-help = ses cellules sont les poids : retirez --weight
matrix-unknown-row = la matrice n'a pas de colonne `{ $name }`, ou a déjà une ligne de ce nom
matrix-long-row = cette ligne de la matrice a plus de { n-values }
matrix-not-a-number-help = écrivez 0, ou rien, là où il n'y a pas de lien
matrix-inside = la matrice, après { $read } de ses { $rows } lignes
matrix-read = tableau lu comme une matrice d'adjacence

## The report of `jeton network`

network-fact-same-degree = { NUMBER($n) } chacun
network-fact-degrees = de { NUMBER($least) } à { NUMBER($most) }, { $mean } en moyenne
network-row-processes = processus
network-row-links = liens
network-row-neighbours = voisins
network-row-components = composantes
network-fact-components = { NUMBER($n) }, de tailles { $sizes } ; une exécution demande --largest-component
network-fact-shape = { $shape ->
    [complete] complet
    [ring] anneau
   *[tree] arbre
}
network-row-shape = forme
network-fact-first = { $process }, à au plus { n-links } de tout autre
network-row-first = premier processus
network-row-tree = arbre couvrant minimal
network-fact-tree = de poids { $weight }
network-neighbours-title = Voisins
