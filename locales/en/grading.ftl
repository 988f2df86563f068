### Grades and feedback pages.

## Finding the submissions

grading-no-listing-here = there is no listing here
grading-no-program-here = there is no program here
grading-folders-too-deep = folders lie more than { $most } deep
grading-passed-over = passed over, as no listings: { $paths }
grading-empty-zip = no listing: the zip is empty
grading-empty-inner-zip = no listing: found { $zip }, which is empty
grading-empty-folder = no listing: the folder is empty
grading-other-files = no listing: found { $files }

## Zips

zip-lacks-file = the zip holds no such file
zip-too-many-files = the zip holds too many files
zip-needs-password = the zip needs a password
zip-too-deep = zips lie more than { $most } deep
zip-member-too-large = the file is larger than the limit of { $max_mib } MiB
zip-too-large = the zip is too large once unpacked

## Checking each submission

grading-check-ended = the check ended with { $status }
grading-cannot-start-one = cannot start the check: { $cause }
grading-cannot-start = cannot start the checks: { $cause }

## A grade

grade-case = { n-steps } on { $network }
grade-unbounded-requests = unbounded requests
grade-requests-each = { $n } requests each
grade-unordered-channels = unordered channels
grade-limit = limit: { $limit }
grade-differs-from-textbook = differs from the textbook: { $cost }
grade-warning = warning: { $kind }
grade-clauses = { $first }; { $second }

## Copies, and patterns of messages

copy-of-catalogue = it is a copy of the catalogue's { $name }, up to names and comments
copy-of-model = it is a copy of the model, up to names and comments
copy-of-submission = it has the same code as { $file }, up to names and comments
copy-of-submissions = it has the same code as { $file } and { list-more }, up to names and comments
pattern-sends = process { $from } sends { n-messages } to process { $to }
pattern-against-number = its pattern of messages cannot be the model's: in a run on { $network }, { $sends }, against { NUMBER($n) } in every complete run of the model with the same inputs
pattern-against-range = its pattern of messages cannot be the model's: in a run on { $network }, { $sends }, against { NUMBER($least) } to { NUMBER($most) } in the model's complete runs with the same inputs
pattern-against-all = its pattern of messages cannot be the model's: in a run on { $network }, { $sends }, which happens in no complete run of the model with the same inputs

## The table

grades-file = file
grades-verdict = verdict
grades-proved = proved for every n
grades-messages = messages
grades-why = why
grades-error = error
grades-range = { $least } to { $most }
grades-open-range = { $least } to unbounded
grades-failure = { $property }: { $case }
grades-scope = Checked on { $case }.
grades-counts = Verdicts: { $counts }.

## Pages of feedback. Jeton knows an earlier page by one of the first two sentences, so they must not change.

feedback-repeat = To repeat the check: { $command }
feedback-unchecked = It could not be checked.
feedback-violated = Violated on { $case }.
