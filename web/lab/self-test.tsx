import type { ReactNode } from 'react';
import type { SelfTestResult } from '../../src/app/console/lab-jobs';
import { visible, words } from '../format';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Panel } from '../ui/page';
import type { WorkspaceProps } from './area';
import { Work } from './work';

export function SelfTesting({ workspace }: WorkspaceProps): ReactNode {
  return (
    <Work<SelfTestResult>
      kind="selftest"
      folder={workspace.folder}
      action="Run the self-test"
      hint="Without a model, each rule is walked. With one, it also plays the scenario in a synthetic terminal."
    >
      {({ state, result, isOutdated }) => (
        <>
          {(state === 'stopped' || state === 'killed') && (
            <Empty title="It did not reach its end, so it shows nothing of the workspace." />
          )}
          {result && isOutdated && (
            <p className="notice warn">The workspace has changed since this self-test. Run it again.</p>
          )}
          {result && (
            <Panel className="fill" title={result.scope}>
              <Entries items={result.scenarios}>{(scenario) => <Scenario {...scenario} />}</Entries>
            </Panel>
          )}
        </>
      )}
    </Work>
  );
}

function Scenario({ scenario, outcome, faults, rules, play }: SelfTestResult['scenarios'][number]): ReactNode {
  return (
    <>
      <h3>
        <Badge value={outcome} /> {visible(scenario)}
      </h3>
      {faults.map((fault) => (
        <p key={fault} className="notice bad">
          {visible(fault)}
        </p>
      ))}
      {rules.map((walk) => (
        <p key={walk.rule}>
          <Badge
            value={walk.delivered ? 'delivered' : walk.reached ? 'reached' : 'not reached'}
            tone={walk.faults.length > 0 ? 'bad' : 'plain'}
          />{' '}
          {visible(walk.rule)} <code className="muted">{visible(walk.request)}</code>{' '}
          {visible([...walk.faults, ...walk.warnings].join(' '))}
        </p>
      ))}
      {play && (
        <p>
          <Badge value={play.verdict} tone="plain" /> {visible(play.reason)}
        </p>
      )}
      {play?.checks.map((check) => (
        <p key={check.check}>
          <Badge value={check.passed ? 'passed' : outcome} /> {words(check.check)}
        </p>
      ))}
    </>
  );
}
