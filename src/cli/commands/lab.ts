import type { Command } from 'commander';
import { defineAuthoring } from './lab/authoring.js';
import { defineChanges } from './lab/changes.js';
import { defineClone } from './lab/clone.js';
import { definePublishing } from './lab/publishing.js';
import { defineSessions } from './lab/sessions.js';
import { defineTrials } from './lab/trials.js';
import { defineWorkspace } from './lab/workspace.js';

/** Each action imports its use case on demand. */
export function define(command: Command): void {
  defineTrials(command.commandsGroup('Test an agent:'));
  defineSessions(command.commandsGroup('See the evidence:'));
  definePublishing(command.commandsGroup('Run a site by itself:'));
  defineWorkspace(command.commandsGroup('Make scenarios:'));
  defineAuthoring(command);
  defineChanges(command);
  defineClone(command);
}
