import { z } from 'zod';
import { redactText } from '../../core/redact.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { pathInside } from '../files/reading.js';
import type { Manifest } from '../manifests/manifest.js';
import { parseManifest } from '../manifests/parse.js';
import type { Workspace } from './workspace.js';

export function parseManifestTool(workspace: Workspace): Tool {
  return defineTool({
    name: 'parse_manifest',
    description: 'List the dependencies in a manifest such as package.json, requirements.txt, pom.xml or go.mod.',
    readOnly: true,
    input: z.object({ path: z.string().min(1).describe('Relative to the root.') }),
    async run({ path }): Promise<Manifest> {
      const file = pathInside(workspace.root, path);
      const manifest = await parseManifest(file, workspace.text(file));
      // A version may be an address with a credential in it.
      const dependencies = manifest.dependencies.map(({ name, version, use }) => ({
        name: redactText(name),
        version: version && redactText(version.replace(/\/\/[^/@]*@/, '//')),
        use,
      }));
      return { ...manifest, dependencies };
    },
  });
}
