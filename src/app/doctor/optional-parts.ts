import { existsSync } from 'node:fs';
import { probativeHome } from '../../core/home.js';
import { findProgram } from '../../core/programs.js';
import { findChromium } from '../../lab/clone/chromium.js';
import { chosenModel, openEmbedder } from '../../tools/search/embedder.js';
import { INSTALL_COMMAND, OFFER, STANDARD } from '../../tools/search/standard/parts.js';
import { absent, type Check, check, failed, type Outcome, ok } from './check.js';

const PROGRAMS = { git: '`audit --diff`', semgrep: '`audit --semgrep`', gitleaks: '`audit --gitleaks`' };

/** Looks for each program, and runs none. */
export function checkPrograms(): Check[] {
  const onPath = Object.entries(PROGRAMS).map(([name, use]): Check => {
    const path = findProgram(name);
    return { name, ...(path ? ok(path) : absent(`Only ${use} needs it`, `Install ${name}, and put it on the PATH.`)) };
  });
  return [...onPath, { name: 'chromium', ...chromiumOutcome() }];
}

function chromiumOutcome(): Outcome {
  const path = findChromium();
  const fix = 'Install Chromium or Chrome, or set PROBATIVE_CHROMIUM to its path.';
  if (path === undefined) return absent('Only `lab clone --render` needs it', fix);
  return existsSync(path) || findProgram(path) ? ok(path) : failed(`${path} does not exist`, fix);
}

/** Embeds one text with the model that search would use. One that is named may be downloaded for it. */
export function checkEmbeddings(given: string | undefined): Promise<Check> {
  const model = chosenModel(given, probativeHome());
  const fix = model === STANDARD ? `Run: ${INSTALL_COMMAND}` : "Check the model's name or the endpoint's address.";
  return check('embeddings', fix, async () => {
    if (model === undefined) return absent('Tools are searched by words alone', OFFER);
    const embedder = openEmbedder(model);
    const [vector] = await embedder.embed([embedder.reword?.('ready 就绪') ?? 'ready'], 'query');
    return ok(`The model gives vectors of ${vector?.length} numbers`);
  });
}
