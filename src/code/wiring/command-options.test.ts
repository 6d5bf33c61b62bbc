import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';

test("a command's options are not taken for constants", async () => {
  const { verdicts } = await analyse({
    'shop/management/commands/backup.py': `from django.core.management.base import BaseCommand
class Command(BaseCommand):
    def handle(self, *args, **options):
        open(options['file'])
        open(args[0])
        open('backup.zip')`,
    'cli.py': `import click
@click.command()
def main(**options): open(options['file'])`,
    'cli.js': `const { program } = require('commander');
program.action((...given) => require('fs').readFileSync(given[0]));`,
  });
  expect(Object.fromEntries(verdicts.map(({ file, line, verdict }) => [`${file}:${line}`, verdict]))).toEqual({
    'shop/management/commands/backup.py:4': 'undecided',
    'shop/management/commands/backup.py:5': 'undecided',
    'shop/management/commands/backup.py:6': 'cleared',
    'cli.py:3': 'undecided',
    'cli.js:2': 'undecided',
  });
});
