import { expect, test } from 'vitest';
import { analyse } from '../../../test/support/engine.js';

test('a rule about routes that matches nothing is named, and one that matches is not', async () => {
  const files = {
    'a.js': `const web = require('web');
web.before((req) => req);
web.group('/a', () => web.serve('/b', (req) => req));`,
    'A.java': `import com.acme.Area; import com.acme.Page; import com.acme.Sent;
@Area("/a") class A { @Page("/b") void b(@Sent String text) {} }`,
  };
  const rules = `routes: [{symbol: [web.serve, web.serv]}, {annotation: [com.acme.Page, com.acme.Area]}]
mounts: [{symbol: [web.group, wbe.group], body: 1}, {annotation: com.acme.Area}]
middleware: [{symbol: [web.before, web.befor]}]
bindings: [{annotation: [com.acme.Sent, org.acme.Sent], is: input}]`;
  const { codebase } = await analyse(files, { rules });
  expect(codebase.idleRules()).toMatchObject([
    { section: 'mounts', symbol: 'wbe.group', nearest: 'web.group' },
    { section: 'routes', symbol: 'web.serv', nearest: 'web.serve' },
    { section: 'middleware', symbol: 'web.befor', nearest: 'web.before' },
    { section: 'routes', symbol: 'com.acme.Area' },
    { section: 'bindings', symbol: 'org.acme.Sent', nearest: 'com.acme.Sent' },
  ]);
});
