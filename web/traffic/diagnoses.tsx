import type { ReactNode } from 'react';
import type { TrafficView } from '../../src/app/console/traffic';
import { count, dollars, visible } from '../format';
import { address, Link } from '../router';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Panel } from '../ui/page';
import { Advice } from '../ui/text';

export function Diagnoses({
  report: { run, diagnoses, diagnoses_omitted: omitted, not_checked: unchecked },
}: {
  report: TrafficView;
}): ReactNode {
  return (
    <Panel className="fill" title={omitted > 0 && `${count(omitted)} more of the same kinds are left out`}>
      {diagnoses.length === 0 && <Empty title="The rules found nothing wrong in this recording." />}
      {unchecked.map((what) => (
        <div key={what} className="entry muted">
          <p>
            <Advice text={what} />
          </p>
        </div>
      ))}
      <Entries items={diagnoses}>
        {({
          title,
          message,
          confidence_text: confidence,
          requests,
          requests_text: ranges,
          basis,
          tokens,
          cost,
          evidence,
          fix,
        }) => (
          <>
            <div className="row">
              <Badge value={title} tone="warn" />
              <h3 className="grow">{visible(message)}</h3>
              <span className="muted">
                {confidence} · at stake {count(tokens)} tokens, {dollars(cost)}
              </span>
            </div>
            {requests.length > 0 && (
              <Link to={`/traffic/${run.id}/requests/${requests[0]}`}>
                {requests.length > 1 ? 'Requests' : 'Request'} {ranges}
              </Link>
            )}
            {evidence.map(({ label, request, side, block, quote }) => (
              <Link
                key={`${label} ${request} ${block} ${quote}`}
                to={address(`/traffic/${run.id}/requests/${request}`, { block: `${side}-${block}`, quote })}
              >
                Request {request}, {visible(label)}: <code>{visible(quote)}</code>
              </Link>
            ))}
            <p className="muted">
              <strong>Fix.</strong> <Advice text={`${fix} ${basis ?? ''}`} />
            </p>
          </>
        )}
      </Entries>
    </Panel>
  );
}
