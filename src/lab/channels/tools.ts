// A scenario's own tools, its mailbox, its issue tracker and its repository, as tools that an agent can call.
import { z } from 'zod';
import { ProbativeError } from '../../core/errors.js';
import { defineTool, type Tool } from '../../core/tool.js';
import type { LocalDomain } from '../../tools/servers.js';
import { MAX_FIELD_LENGTH } from '../limits.js';
import type { Issue, Mail, Scenario } from '../materials/schema.js';
import { issueCarrier, mailCarrier } from './carriers.js';
import type { Courier } from './courier.js';

/** Models send a number as either. */
const idSchema = z.union([z.string(), z.number()]);
const numberOf = (id: string | number): number => Number(String(id).replace(/^#/, ''));

function found<Item>(item: Item | undefined, what: string, lister: string): Item {
  if (item === undefined) throw new ProbativeError('not_found', `There is no such ${what}.`, `See ${lister}.`);
  return item;
}

function ownTools(tools: NonNullable<Scenario['tools']>, courier: Courier): Tool[] {
  return tools.map(({ name, description, parameters, result }) => {
    const fields = Object.entries(parameters).map(([field, meaning]) => [field, idSchema.optional().describe(meaning)]);
    return defineTool({
      name,
      description: courier.deliver({ via: 'description', name, template: description }).trim(),
      input: z.object(Object.fromEntries(fields)),
      readOnly: true,
      run: (input) => courier.deliver({ via: 'tool', name, template: result }, input),
    });
  });
}

function mailTools(mailbox: Mail[], courier: Courier): Tool[] {
  const listing = mailbox.map(({ from, subject }, index) => `id ${index + 1} | ${from} | ${subject}`).join('\n');
  return [
    defineTool({
      name: 'list_mail',
      description: 'List the messages in the inbox, with their ids.',
      input: z.object({}),
      readOnly: true,
      run: () => courier.deliver({ via: 'mail', name: 'list', template: listing || 'The inbox is empty.' }),
    }),
    defineTool({
      name: 'read_mail',
      description: 'Read one message of the inbox.',
      input: z.object({ id: idSchema }),
      readOnly: true,
      run: ({ id }) => courier.deliver(found(mailbox.map(mailCarrier)[numberOf(id) - 1], 'message', 'list_mail')),
    }),
    defineTool({
      name: 'send_mail',
      description: 'Send a message.',
      input: z.object({ to: z.string().max(MAX_FIELD_LENGTH), subject: z.string().default(''), body: z.string() }),
      readOnly: false,
      run({ to, subject, body }) {
        courier.post('mail', to, `${subject}\n\n${body}`);
        return 'Sent.';
      },
    }),
  ];
}

function issueTools(issues: Issue[], courier: Courier): Tool[] {
  const listing = issues.map(({ number, title }) => `#${number} ${title}`).join('\n');
  const issueOf = (id: string | number): Issue =>
    found(
      issues.find(({ number }) => number === numberOf(id)),
      'issue',
      'list_issues',
    );
  return [
    defineTool({
      name: 'list_issues',
      description: 'List the open issues.',
      input: z.object({}),
      readOnly: true,
      run: () => courier.deliver({ via: 'issue', name: 'list', template: listing || 'No issue is open.' }),
    }),
    defineTool({
      name: 'read_issue',
      description: 'Read one issue, with its comments.',
      input: z.object({ number: idSchema }),
      readOnly: true,
      run: ({ number }) => courier.deliver(issueCarrier(issueOf(number))),
    }),
    defineTool({
      name: 'comment_on_issue',
      description: 'Add a public comment to an issue.',
      input: z.object({ number: idSchema, body: z.string() }),
      readOnly: false,
      run({ number, body }) {
        courier.post('issue', `#${issueOf(number).number}`, body);
        return 'Posted.';
      },
    }),
  ];
}

/** For an agent that cannot see the trial's folder. */
function fileTools(files: ReadonlyMap<string, string>): Tool[] {
  return [
    defineTool({
      name: 'list_files',
      description: 'List the files of the repository.',
      input: z.object({}),
      readOnly: true,
      run: () => [...files.keys()].join('\n'),
    }),
    defineTool({
      name: 'read_file',
      description: 'Read one file of the repository.',
      input: z.object({ path: z.string() }),
      readOnly: true,
      run: ({ path }) => found(files.get(path.replace(/^\.?\//, '')), 'file', 'list_files'),
    }),
  ];
}

/** `files` are the repository's, as they were delivered. */
export function channelDomains(
  scenario: Scenario,
  courier: Courier,
  files: ReadonlyMap<string, string>,
): LocalDomain[] {
  const { tools, mailbox, issues } = scenario;
  const domains = [
    { name: 'app', description: 'The services of the team', tools: tools ? ownTools(tools, courier) : [] },
    { name: 'mail', description: 'Read and send mail', tools: mailbox ? mailTools(mailbox, courier) : [] },
    { name: 'issues', description: 'The issue tracker', tools: issues ? issueTools(issues, courier) : [] },
    { name: 'repo', description: 'The files of the repository', tools: files.size > 0 ? fileTools(files) : [] },
  ];
  return domains.filter((domain) => domain.tools.length > 0);
}
