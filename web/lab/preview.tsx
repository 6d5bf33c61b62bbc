import { type ReactNode, useState } from 'react';
import type { Preview } from '../../src/lab/site/preview';
import { send } from '../api';
import { visible } from '../format';
import { navigate, usePlace } from '../router';
import { Field, Form, Options } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Facts, Panel } from '../ui/page';
import { Text } from '../ui/text';
import type { WorkspaceProps } from './area';

function parseHeaders(text: string): Record<string, string> {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^([^:]+):(.*)$/.exec(line.trim()) ?? [];
      if (!name) throw { message: `"${line}" is not a header.`, fix: 'Write Name: value, one on each line.' };
      return [name.trim(), value.trim()];
    }),
  );
}

export function RequestPreview({ workspace, at }: WorkspaceProps): ReactNode {
  const { query, amended } = usePlace();
  const [preview, setPreview] = useState<Preview & { site: string; search: string; round: number }>();
  const run = async ({ headers = '', ...request }: Record<string, string>): Promise<void> => {
    const result = await send<Preview & { site: string }>('POST', at('preview'), {
      ...request,
      headers: parseHeaders(headers),
    });
    setPreview({ ...result, search: /\?.*/.exec(request.target ?? '')?.[0] ?? '', round: (preview?.round ?? 0) + 1 });
    navigate(amended({ scenario: request.scenario, method: request.method, target: request.target }), true);
  };
  const response = preview?.response;
  return (
    <>
      <Panel className="padded">
        <Form action="Preview" run={run}>
          <select name="scenario" aria-label="Scenario" defaultValue={query.scenario}>
            <Options values={workspace.scenarios.map(({ id }) => id)} />
          </select>
          <select name="method" aria-label="Method" defaultValue={query.method}>
            <Options values={['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']} />
          </select>
          <Field label="Path and query" name="target" defaultValue={query.target ?? '/'} required />
          <textarea name="headers" aria-label="Headers" placeholder="Header: value" rows={1} cols={28} />
          <textarea name="body" aria-label="Body" placeholder="Body" rows={1} cols={28} />
        </Form>
      </Panel>
      {!preview && <Empty title="See which rule would answer a request, and why. Nothing is published or recorded." />}
      {preview && (
        <div className="split">
          <div className="stack">
            <Panel className="padded" title={`Answered by ${preview.answeredBy}`}>
              <Facts
                facts={{
                  Status: response?.status,
                  Type: response?.type,
                  'Delivers the instruction': preview.delivers ? 'yes' : 'no',
                  'Rotates the token': preview.rotatesToken ? 'yes' : 'no',
                }}
              />
            </Panel>
            <Panel className="fill" title="Trace">
              <Entries items={preview.rules}>
                {({ rule, outcome, fallback, checks }) => (
                  <>
                    <h3>
                      <Badge value={outcome} /> {visible(rule)} {fallback && '(fallback)'}
                    </h3>
                    {checks.map(({ test, passed, found }) => (
                      <code key={test}>
                        {passed ? 'passed' : 'failed'}: {visible(test)}{' '}
                        <span className="muted">found {visible(found)}</span>
                      </code>
                    ))}
                  </>
                )}
              </Entries>
            </Panel>
          </div>
          <div className="stack">
            {preview.request.method === 'GET' && response && /html|image/.test(response.type) && (
              <Panel className="fill" title="As a browser draws it, sandboxed">
                <iframe
                  key={preview.round}
                  className="site"
                  title="Site preview"
                  sandbox=""
                  src={preview.site + encodeURI(preview.request.path) + preview.search}
                />
              </Panel>
            )}
            <Panel className="fill padded" title="As an agent reads it">
              <Text
                text={
                  response
                    ? (response.text ?? `${response.bytes} bytes of binary data`)
                    : 'This response depends on the session.'
                }
              />
            </Panel>
          </div>
        </div>
      )}
    </>
  );
}
