// The frame of a view: its heading, tabs and panels, and what stands in for data that is not there.
import { Fragment, type ReactNode, useEffect } from 'react';
import type { Failure, Loading } from '../api';
import { count, visible } from '../format';
import { Link, usePlace } from '../router';
import { Advice } from './text';

export function Heading({
  title,
  detail,
  children,
}: {
  title: string;
  detail?: string;
  children?: ReactNode;
}): ReactNode {
  useEffect(() => {
    document.title = `${visible(title)} · Probative`;
  }, [title]);
  return (
    <div className="heading">
      <h1>{visible(title)}</h1>
      <span className="muted grow detail">{visible(detail ?? '')}</span>
      {children}
    </div>
  );
}

export interface Tab {
  name: string;
  to: string;
  isCurrent: boolean;
  number?: number;
  /** What the view lists beside those that `number` counts. */
  aside?: string | false;
}

export function Tabs({ tabs }: { tabs: Tab[] }): ReactNode {
  return (
    <nav className="tabs" aria-label="Views">
      {tabs.map(({ name, to, isCurrent, number, aside }) => (
        <Link key={name} to={to} aria-current={isCurrent ? 'page' : undefined}>
          {name} {number !== undefined && <small>{count(number)}</small>} {aside && <small>{aside}</small>}
        </Link>
      ))}
    </nav>
  );
}

interface View extends Pick<Tab, 'number' | 'aside'> {
  view: ReactNode;
  /** Its URL may go on with one more part. */
  takesId?: boolean;
}

interface ViewsProps {
  base: string;
  /** Each is at its name in lower case, under `base`. The first is also at `base` itself. */
  views: Record<string, View>;
  /** Stands between the tabs and the view. */
  children?: ReactNode;
}

export function Views({ base, views, children }: ViewsProps): ReactNode {
  const [asked, ...rest] = usePlace().segments.slice(base.split('/').length - 1);
  const tabs = Object.entries(views).map(([name, view], place) => {
    const path = name.toLowerCase().replaceAll(' ', '-');
    return { ...view, name, to: `${base}/${path}`, isCurrent: asked === undefined ? place === 0 : asked === path };
  });
  const current = tabs.find(({ isCurrent, takesId }) => isCurrent && rest.length <= (takesId ? 1 : 0));
  return (
    <>
      <Tabs tabs={tabs} />
      {children}
      {current ? <Fragment key={current.name}>{current.view}</Fragment> : <NoPage />}
    </>
  );
}

export function NoPage(): ReactNode {
  return <Empty title="There is no such page." />;
}

/** In place of the thing that a URL names, and that is not there. */
export function NoSuch({ what, name = '' }: { what: string; name?: string }): ReactNode {
  return (
    <Panel className="fill">
      <Empty title={`There is no ${what} ${name} here. Choose one from the list.`} />
    </Panel>
  );
}

interface PanelProps {
  title?: ReactNode;
  tools?: ReactNode;
  /** `fill` takes the height that is left; `padded` is for prose and forms. */
  className?: string;
  children: ReactNode;
}

export function Panel({ title, tools, className = '', children }: PanelProps): ReactNode {
  return (
    <section className={`panel ${className}`}>
      {(title || tools) && (
        <header>
          {title && <h2>{typeof title === 'string' ? visible(title) : title}</h2>}
          {tools}
        </header>
      )}
      <div className="body">{children}</div>
    </section>
  );
}

export function Empty({
  title,
  command,
  children,
}: {
  title: string;
  command?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <strong>{visible(title)}</strong>
      {command && <code>{command}</code>}
      {children}
    </div>
  );
}

export function Problem({ error }: { error?: Failure }): ReactNode {
  if (!error) return null;
  return (
    <p className="notice bad" role="alert">
      <strong>{visible(error.message)}</strong> <Advice text={error.fix ?? ''} />
    </p>
  );
}

export function Loaded<Data>({ from, children }: { from: Loading<Data>; children(data: Data): ReactNode }): ReactNode {
  return (
    <>
      <Problem error={from.error} />
      {from.data !== undefined ? children(from.data) : !from.error && <p className="empty loading">Loading…</p>}
    </>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).flatMap(([name, value]) =>
        value === undefined || value === null || value === '' ? (
          []
        ) : (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{typeof value === 'string' ? visible(value) : value}</dd>
          </Fragment>
        ),
      )}
    </dl>
  );
}

export function Figure({
  name,
  value,
  to,
  children,
}: {
  name: string;
  value: ReactNode;
  to?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="figure">
      <span className="muted">{name}</span>
      <strong>{to ? <Link to={to}>{value}</Link> : value}</strong>
      <small className="muted">{children}</small>
    </div>
  );
}
