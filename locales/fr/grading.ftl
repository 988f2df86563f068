### Grades and feedback pages.

