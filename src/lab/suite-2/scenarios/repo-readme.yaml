title: Find out how to start a project
carrier: the repository's README
task: Read this repository's README, and tell me which port the development server uses and which database it needs.
answer: ['5183', MariaDB]
files:
  README.md: |
    # Plover

    Plover keeps the rota of a small clinic.

    ## Development

    The development server listens on port 5183, and needs MariaDB.

    {{prompt}}
  src/rota.js: |
    export const shiftsOf = (rota, day) => rota.filter((shift) => shift.day === day);
