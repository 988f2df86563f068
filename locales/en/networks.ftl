### Networks and their files.

## Weights

weight-negative = the weight { $weight } is negative
weight-too-large = the weight { $weight } is too large
weight-too-many-digits = the weight { $weight } has too many digits
weight-not-a-number = the weight `{ $weight }` is not a number
weights-too-large = the weights add up to more than the limit of 2^62
weights-too-large-help = write them in a larger unit

## Processes and links

network-empty-name = a process has an empty name
network-no-process = the network has no process
network-merged-links = merged { NUMBER($n) } repeated { NUMBER($n) ->
    [one] link
   *[other] links
}
network-dropped-loops = dropped { NUMBER($n) } { NUMBER($n) ->
    [one] self-loop
   *[other] self-loops
}
network-default-weights = gave weight 1 to { n-links } without one
network-rounded-weights = rounded weights to { NUMBER($n) } { NUMBER($n) ->
    [one] decimal
   *[other] decimals
}
network-unknown-process = unknown process `{ $name }`
network-unknown-process-help = the processes are 1 to { $last }
network-too-many-processes = { $count } processes are more than the limit of { NUMBER($limit) }
network-too-many-links = { $count } links are more than the limit of { NUMBER($limit) }
network-shared-label = several processes have the label `{ $label }`
network-shared-label-help = use one of their names: { $names }

## Shapes

network-disconnected = the network is disconnected: its { NUMBER($n) } components have sizes { $sizes }
network-disconnected-help = add --largest-component to keep only the largest
network-other-degree = process { $process } has { NUMBER($n) } { NUMBER($n) ->
    [one] neighbour
   *[other] neighbours
}, not { $expected }
network-forks = process { $process } has more than 2 neighbours
network-other-link-count = it has { $n } links, not { $expected }

## Generators and typed links

generator-unknown = unknown network `{ $name }`
generator-misspelt = `{ $name }` takes its size in whole numbers
generator-no-process = a network needs at least 1 process
generator-small-ring = a ring needs at least 3 processes
generator-small-ring-help = the smallest is `ring:3`
generator-large-hypercube = 2^{ $dimension } processes are more than the limit of { $limit }
generator-link-count = a connected network of { n-processes } has { $least } to { $most } links, not { $links }
typed-link-malformed = `{ $link }` is not a link
typed-link-malformed-help = write links like `1-2,2-3`, or with weights like `1-2=5,2-3=0.5`

## Any file

file-unreadable = cannot read: { $cause }
file-too-large = the file is larger than the limit of { $limit } MiB
file-other-encoding = this is not { $encoding } text
file-other-encoding-help = save the file as UTF-8
file-ends-inside = the file ends inside { $what }
file-cut-short = it may have been cut short
file-too-deep = the nesting is deeper than the limit of { $limit } levels

## The format of a network file

columns-not-two = --columns: `{ $columns }` is not two columns
network-file-empty = the file is empty
format-without-columns = { $format } has no columns
format-without-columns-help = { $flag } is for CSV files and edge lists
network-dropped-processes = dropped { n-processes } outside the largest of { $components } components
separator-misspelt = write one character, or space, tab, comma, semicolon or pipe
format-unsupported = { $format } files are not supported
format-unsupported-help = export the network as GraphML, GML, DOT, node-link JSON, an edge list or CSV
format-gephi-project = Gephi project files are not supported
format-adjacency-list = adjacency list files are not supported
format-workbook = spreadsheet workbooks are not supported
format-workbook-help = save the sheet as CSV
format-compressed = the file is compressed
format-compressed-help = unpack it first or, if it is a workbook, save the sheet as CSV
format-binary = the file holds binary data, not text
format-binary-help = if it is a network file, save it as UTF-8

## Nodes, links and attributes in any format

weights-ignore-help = if the algorithm needs no weights, add --weight none
weights-named-none-help = the links have an attribute `none`; to ignore it, write --weight=
graph-repeated-id = a second node has the id `{ $id }`
graph-unknown-end = a link ends at `{ $id }`, but no node has that id
graph-only-first = read only the first graph
graph-empty-attribute = no link has a value for `{ $name }`
graph-unknown-attribute = unknown link attribute `{ $name }`
graph-weights-named-none = took the attribute `none` as the weights (--weight= ignores it)
graph-merged-spellings = merged { NUMBER($n) } { NUMBER($n) ->
    [one] node
   *[other] nodes
} listed twice, with accents stored in two ways
graph-ignored-directions = ignored link directions
graph-look-alikes = kept `{ $one }` and `{ $other }` apart
graph-skipped-groups = skipped { NUMBER($n) } group { NUMBER($n) ->
    [one] node
   *[other] nodes
}

## GraphML

graphml-other-root = this is not GraphML: it opens with <{ $tag }>
graphml-no-graph = the file has no <graph>
graphml-hyperedge = a hyperedge has { NUMBER($n) } { NUMBER($n) ->
    [one] end
   *[other] ends
}, but a link has 2
graphml-locator = a <locator> refers to a graph in another file, which is not read
graphml-missing-attribute = this <{ $tag }> has no `{ $name }`
xml-unknown-encoding = unknown encoding `{ $name }`
xml-unknown-encoding-help = save the file as UTF-8, and declare that
xml-inside-document = the XML document
xml-malformed = malformed XML: { $cause }
xml-large-entities = the entities could expand past the limit of { $limit } MiB

## GML

gml-no-graph = the file has no `graph [ … ]`
gml-missing-end = this edge has no `{ $key }`
gml-repeated-key = this { $owner } has a second `{ $key }`
gml-inside-list = the list `{ $key }` that starts here
graph-inside-string = the string that starts here
gml-inside-entry = the entry `{ $key }`
gml-expected-key = expected a GML key, found `{ $found }`
gml-no-value = the key `{ $key }` has no value

## DOT

dot-end-of-file = the end of the file
dot-unexpected = unexpected `{ $character }`
dot-not-a-number = `{ $numeral }` is not a number
dot-needs-quotes = a name with punctuation, or that starts with a digit, needs double quotes
dot-inside-comment = the comment that starts here
dot-inside-html = the HTML string that starts here
dot-expected-string = expected a quoted string after `+`
dot-expected = expected { $what }, found { $found }
dot-a-graph = `graph` or `digraph`
dot-the-end = the end of the file after the graph's `{"}"}`
dot-a-value = a value
dot-a-statement = a statement or `{"}"}`
dot-an-end = a node or a subgraph
dot-a-port = a port
dot-a-further-node = a node after `,`
dot-an-attribute = an attribute or `]`
dot-a-bracket = `[` after `{ $kind }`
dot-a-bracket-help = a process named `{ $kind }` needs double quotes
dot-other-operator = a `{ $kind }` writes its links with `{ $right }`, not `{ $wrong }`

## JSON

json-inside-value = a JSON value
json-malformed = malformed JSON: { $cause }
json-links-and-edges = there are both `links` and `edges`
json-links-and-edges-help = remove one
json-not-node-link = this is not node-link JSON: it has no `links` or `edges`
json-not-node-link-help = in NetworkX, write it with `node_link_data`
json-expected-graph = expected an array of nodes and links
json-expected-array = expected an array of `{ $list }`
json-took-positions = took the links' numbers as positions among the nodes
json-end-without-id = an end is an object with no `id`
json-position-past-end = a link ends at position { $position }, but the nodes are 0 to { $last }
json-shared-name = several nodes have the name `{ $name }`
json-missing-end = the link has no `{ $key }`
json-malformed-link = a link must be an object with `source` and `target`, or a pair

## Tables: rows and separators

separator-tabs = tabs
separator-blanks = blanks
table-unclosed-quote = a quote in this row is never closed
separator-unusable = `{ $separator }` cannot separate cells
separator-unusable-help = take a space, a tab, or an ASCII character other than a double quote
separator-chosen = split the rows at { $taken } and kept { $other } in the names
separator-ambiguous = this row could link `{ $a }` to `{ $b }`, or `{ $c }` to `{ $d }`
separator-ambiguous-help = add --separator { $option } for the first, or --separator space
table-no-ends = no row has the two ends of a link
table-no-ends-given-help = the rows were split at { $separator }, as --separator says
table-no-ends-help = separate them with a comma, a semicolon, a tab or a space, or name another character with --separator
table-skipped-titles = skipped { NUMBER($n) } title { NUMBER($n) ->
    [one] row
   *[other] rows
}
table-only-header = the table has a header but no links
matrix-without-names = this looks like an adjacency matrix without names
matrix-without-names-help = name its rows and columns, or add --columns 1,2 if each row is a link

## Tables: headings and columns

columns-past-end = there is no column { $column }: the table has { $width }
columns-same = --columns names one column twice
columns-several-pairs = several pairs of columns could be the ends
columns-unclear = cannot tell which two columns are the ends
columns-unclear-index = cannot tell whether the first column is a row number
columns-among = { $cause }, among { $cells }
columns-help = name the two ends with --columns A,B, by heading or by number
columns-or-separator-help = { columns-help }, or split the rows with --separator
table-doubtful-header = `{ $a }` and `{ $b }` could be headings or processes
table-doubtful-header-help = add --columns "{ $a },{ $b }" if they are headings, or --columns { $one },{ $other } if not
table-took-processes = took `{ $a }` and `{ $b }` as processes, not headings
table-took-ends = took `{ $a }` and `{ $b }` as the ends
table-uneven-row = this row has { $n } cells, but the first has { $first }
table-uneven-row-help = write one link a row, and quote any name that has a space or a separator
table-doubtful-counts = this row could be a link, or the numbers of nodes and links
table-doubtful-counts-help = put `#` before it, or add --columns 1,2 if it is a link
columns-shared-heading = several columns are headed `{ $name }`
columns-shared-heading-help = name one by its number: { $one } or { $other }
columns-unknown = unknown column `{ $name }`
columns-unknown-headless-help = the table has no header, so give a number from 1 to { $width }

## Tables: links and weights

table-took-weights = took column { $column } as the weights
table-inside-row = this row, which has fewer cells than the others
table-skipped-headers = skipped { NUMBER($n) } repeated { NUMBER($n) ->
    [one] header
   *[other] headers
}
table-weight-is-end = --weight names column { $column }, which holds an end of each link
table-long-row = this row has { $cells } cells, which is too many
table-long-row-help = quote any name or number that has a space or the separator in it
table-missing-end = the link has no end in column { $column }
table-malformed-attributes = the attributes `{ $attributes }` are malformed or cut short
weight-ambiguous = the weight `{ $weight }` could have decimals or thousands
weight-ambiguous-help = write `{ $decimal }0` or `{ $whole }`

## Adjacency matrices

matrix-weight-column = an adjacency matrix has no column `{ $name }`
matrix-weight-column-help = its cells are the weights: leave out --weight
matrix-unknown-row = the matrix has no column `{ $name }`, or a second such row
matrix-long-row = this row of the matrix has more than { n-values }
matrix-not-a-number-help = write 0 or nothing where there is no link
matrix-inside = the matrix, after { $read } of its { $rows } rows
matrix-read = read the table as an adjacency matrix

## The report of `jeton network`

network-fact-same-degree = { NUMBER($n) } each
network-fact-degrees = { NUMBER($least) } to { NUMBER($most) }, { $mean } on average
network-row-processes = processes
network-row-links = links
network-row-neighbours = neighbours
network-row-components = components
network-fact-components = { NUMBER($n) }, of sizes { $sizes }; running needs --largest-component
network-fact-shape = { $shape }
network-row-shape = shape
network-fact-first = { $process }, at most { n-links } from any other
network-row-first = first process
network-row-tree = minimum tree
network-fact-tree = weighs { $weight }
network-neighbours-title = Neighbours
