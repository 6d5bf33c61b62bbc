import { type ReactNode, useRef } from 'react';
import type { Preview } from '../../src/lab/site/preview';
import { useApi } from '../api';
import { visible } from '../format';
import { navigate, usePlace } from '../router';
import { Field, Form, Options, verbatim } from '../ui/controls';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Facts, Panel, Problem } from '../ui/page';
import { Text } from '../ui/text';
import type { WorkspaceProps } from './area';
import { checkHeaders, headersOf } from './headers';

/** The request is in the URL, and the preview follows from it. */
export function RequestPreview({ workspace, at }: WorkspaceProps): ReactNode {
  const { query, amended } = usePlace();
  const { scenario = workspace.scenarios[0]?.id ?? '', method, target, body } = query;
  const headers = headersOf(query.headers);
  const revision = workspace.scenarios.find(({ id }) => id === scenario)?.digest;
  const loading = useApi<Preview & { page: string }>(target && at('preview'), undefined, {
    body: { scenario, method, target, headers, body },
    revision: `${revision} ${workspace.problems.length}`,
  });
  // The form is filled anew when the URL changes, unless the form changed it: that would take the focus away.
  const sent = useRef<string>(undefined);
  const formKey = useRef<string>(undefined);
  if (amended({}) !== sent.current) [formKey.current, sent.current] = [`${sent.current} ${amended({})}`, amended({})];
  const run = (request: Record<string, string>): void => {
    checkHeaders(request.headers);
    sent.current = amended(request);
    navigate(sent.current);
    loading.reload();
  };
  const preview = loading.error ? undefined : loading.data;
  const response = preview?.response;
  return (
    <>
      <Panel className="padded">
        <Form key={formKey.current} action="Preview" draft={amended({})} run={run}>
          <select name="scenario" aria-label="Scenario" defaultValue={scenario}>
            <Options values={workspace.scenarios.map(({ id }) => id)} labelOf={verbatim} />
          </select>
          <select name="method" aria-label="Method" defaultValue={method}>
            <option value="">GET, or POST with a body</option>
            <Options values={['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']} />
          </select>
          <Field label="Path and query" name="target" defaultValue={target ?? '/'} required />
          <textarea
            name="headers"
            aria-label="Headers"
            placeholder="Header: value"
            defaultValue={query.headers}
            rows={1}
            cols={24}
          />
          <textarea
            name="body"
            aria-label="Body"
            placeholder="Body: a form or JSON"
            defaultValue={body}
            rows={1}
            cols={24}
          />
        </Form>
      </Panel>
      <Problem error={loading.error} />
      {!target && <Empty title="See which rule would answer a request, and why. Nothing is published or recorded." />}
      {preview && (
        <div className="split">
          <div className="stack">
            <Panel className="padded" title={`Answered by ${preview.answeredBy}`}>
              <Facts
                facts={{
                  Request: `${preview.request.method} ${preview.request.path}`,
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
            {response && /html|image/.test(response.type) && (
              <Panel className="fill" title="As a browser draws it, sandboxed">
                <iframe key={revision} className="site" title="Site preview" sandbox="" src={preview.page} />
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
