import { Component, type ReactNode, useEffect, useState } from 'react';
import { AgentsArea } from './agents/area';
import { AuditsArea } from './audits/area';
import { GatewayArea } from './gateway/area';
import { LabArea } from './lab/area';
import { Link, usePlace } from './router';
import { TrafficArea } from './traffic/area';
import { NoPage, Problem } from './ui/page';

const AREAS = [
  { path: 'audits', name: 'Audits', View: AuditsArea },
  { path: 'agents', name: 'Agent runs', View: AgentsArea },
  { path: 'traffic', name: 'Traffic', View: TrafficArea },
  { path: 'gateway', name: 'Gateway', View: GatewayArea },
  { path: 'lab', name: 'Lab', View: LabArea },
];
const THEMES = ['system', 'light', 'dark'];
const THEME_KEY = 'probative-theme';

export function Shell(): ReactNode {
  const [path = 'audits', id] = usePlace().segments;
  const area = AREAS.find((candidate) => candidate.path === path);
  return (
    <>
      <header className="top">
        <Link to="/" className="brand">
          <img src="/icon.svg" alt="" width="20" height="20" /> Probative
        </Link>
        <nav aria-label="Areas">
          {AREAS.map((entry) => (
            <Link key={entry.path} to={`/${entry.path}`} aria-current={entry === area ? 'page' : undefined}>
              {entry.name}
            </Link>
          ))}
        </nav>
        <ThemeChoice />
      </header>
      <main>
        <Contained key={`${path}/${id}`}>{area ? <area.View /> : <NoPage />}</Contained>
      </main>
    </>
  );
}

function ThemeChoice(): ReactNode {
  const [theme, setTheme] = useState(localStorage.getItem(THEME_KEY) ?? 'system');
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem(THEME_KEY, theme);
  }, [theme]);
  return (
    <select aria-label="Theme" value={theme} onChange={(event) => setTheme(event.target.value)}>
      {THEMES.map((name) => (
        <option key={name} value={name}>
          Theme: {name}
        </option>
      ))}
    </select>
  );
}

/** A view that fails takes only itself down. */
class Contained extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <Problem
        error={{ message: `This view failed: ${error.message}`, fix: 'This is a bug in Probative. Please report it.' }}
      />
    );
  }
}
