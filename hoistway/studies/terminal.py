"""A study's findings in the terminal."""

from hoistway.report.table import figures_table, plain_console
from hoistway.studies import Study
from hoistway.studies.findings import Grid, findings


def print_study(study: Study) -> None:
    console = plain_console()
    for finding in findings(study):
        if isinstance(finding, Grid):
            console.print(f"{finding.title}\n", style="bold", soft_wrap=True)
            console.print(figures_table(finding.header, finding.rows), "")
        else:
            console.print(finding, soft_wrap=True)
