### Grades and feedback pages.

## Finding the submissions

grading-no-listing-here = il n'y a pas de listing ici
grading-no-program-here = il n'y a pas de programme ici
grading-folders-too-deep = les dossiers sont imbriqués sur plus de { $most } niveaux
grading-passed-over = fichiers ignorés, qui ne sont pas des listings : { $paths }
grading-empty-zip = pas de listing : le zip est vide
grading-empty-inner-zip = pas de listing : il n'y a que { $zip }, qui est vide
grading-empty-folder = pas de listing : le dossier est vide
grading-other-files = pas de listing : il n'y a que { $files }

## Zips

zip-lacks-file = le zip ne contient pas ce fichier
zip-too-many-files = le zip contient trop de fichiers
zip-needs-password = le zip est protégé par un mot de passe
zip-too-deep = les zips sont imbriqués sur plus de { $most } niveaux
zip-member-too-large = le fichier dépasse la limite de { $max_mib } Mio
zip-too-large = le zip est trop gros une fois décompressé

## Checking each submission

grading-check-ended = la vérification s'est arrêtée ({ $status })
grading-cannot-start-one = impossible de lancer la vérification : { $cause }
grading-cannot-start = impossible de lancer les vérifications : { $cause }

## A grade

grade-case = { n-steps } sur { $network }
grade-unbounded-requests = demandes illimitées
grade-requests-each = { $n } demandes par processus
grade-unordered-channels = canaux non FIFO
grade-limit = limite : { $limit ->
    [steps] pas
    [time] temps
    [memory] mémoire
    [states] états
    [runs] exécutions
    [inbox] messages en attente
    [choices] choix
    [work] travail
    [overrun] dépassement
    [stamps] estampilles
    [interrupted] interruption
   *[other] { $limit }
}
grade-differs-from-textbook = diffère du cours : { $cost }
grade-warning = avertissement : { $kind ->
    [never-runs] du code ne s'exécute jamais
   *[other] { $kind }
}
grade-clauses = { $first } ; { $second }

## Copies, and patterns of messages

copy-of-catalogue = c'est le code du catalogue pour { $name }, recopié aux noms et aux commentaires près
copy-of-model = c'est le code du modèle, recopié aux noms et aux commentaires près
copy-of-submission = c'est le même code que dans { $file }, aux noms et aux commentaires près
copy-of-submissions = c'est le même code que dans { $file } et { list-more }, aux noms et aux commentaires près
pattern-sends = le processus { $from } envoie { n-messages } au processus { $to }
pattern-against-number = ses échanges de messages ne peuvent pas être ceux du modèle : dans une exécution sur { $network }, { $sends }, contre { NUMBER($n) } dans toute exécution complète du modèle avec les mêmes entrées
pattern-against-range = ses échanges de messages ne peuvent pas être ceux du modèle : dans une exécution sur { $network }, { $sends }, contre { NUMBER($least) } à { NUMBER($most) } dans les exécutions complètes du modèle avec les mêmes entrées
pattern-against-all = ses échanges de messages ne peuvent pas être ceux du modèle : dans une exécution sur { $network }, { $sends }, ce qui n'arrive dans aucune exécution complète du modèle avec les mêmes entrées

## The table

grades-file = fichier
grades-verdict = verdict
grades-proved = prouvé pour tout n
grades-messages = messages
grades-why = motif
grades-error = erreur
grades-range = { $least } à { $most }
grades-open-range = { $least } ou plus
grades-failure = { $property } : { $case }
grades-scope = Vérifié sur { $case }.
grades-counts = Verdicts : { $counts }.

## Pages of feedback. Jeton knows an earlier page by one of the first two sentences, so they must not change.

feedback-repeat = Pour refaire la vérification : { $command }
feedback-unchecked = Cette copie n'a pas pu être vérifiée.
feedback-violated = Une propriété est violée sur { $case }.
