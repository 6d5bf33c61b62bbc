export const REPORT_STYLE = `
.critical { --tone: light-dark(#8f1d6b, #f59ad6); } .high, .reached { --tone: var(--bad); }
.medium, .undecided { --tone: var(--warn); } .low { --tone: var(--accent); } .cleared { --tone: var(--good); }
.model, .queued { --tone: var(--accent); } .reviewed { --tone: var(--good); } .failed { --tone: var(--bad); }
.disputed, .left, .unreadable { --tone: var(--warn); } article ul { list-style: none; margin: .3rem 0; padding-left: 1.6rem; }
article ul li:last-child pre { background: var(--panel); } td details { margin: 0; } td summary { font-weight: 400; }
td details p { margin: .2rem 0; overflow-wrap: anywhere; }
header p { margin: 0; } nav { display: flex; gap: 1.25rem; margin: .75rem 0; } a { text-decoration: none; }
h2 { border-bottom: 1px solid var(--line); padding-bottom: .3rem; margin-top: 2.5rem; }
.lead { font-size: 1.1rem; font-weight: 600; margin: 1.5rem 0 .75rem; } .small { font-size: 12px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(6.5rem, 1fr)); gap: .6rem; }
.tile { background: var(--panel); border: 1px solid var(--line); border-radius: 6px; padding: .6rem .8rem; color: var(--muted); }
.tile b { display: block; font-size: 1.6rem; line-height: 1.2; color: var(--tone, var(--text)); }
.bar { display: flex; gap: 2px; height: .6rem; margin-top: 1.25rem; border-radius: 4px; overflow: hidden; }
.bar i { background: var(--tone); min-width: 3px; } .legend { margin: .4rem 0; }
.legend span { margin-left: 1rem; } .legend span::before { content: '■ '; color: var(--tone); }
.badge { color: var(--tone); border: 1px solid; border-radius: 4px; padding: 0 .4rem; font-size: 11px; font-weight: 700;
  text-transform: uppercase; letter-spacing: .03em; white-space: nowrap; vertical-align: 1px; }
article { border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 6px; padding: .8rem 1rem .3rem;
  margin: 1rem 0; break-inside: avoid; overflow-wrap: anywhere; }
article:target { outline: 2px solid var(--accent); } article p { margin: .4rem 0; }
h3 { margin: 0; font-size: 1rem; } h3 code { font-weight: 400; color: var(--muted); margin-left: .4rem; }
ol { margin: .6rem 0; padding-left: 1.6rem; } li::marker { color: var(--muted); font-size: 12px; }
pre { display: flex; gap: .8rem; margin: .15rem 0 .5rem; padding: .3rem .6rem; background: var(--panel); border-radius: 4px; }
pre span { color: var(--muted); min-width: 2.2em; flex: none; text-align: right; user-select: none; }
li:last-child pre { background: color-mix(in srgb, var(--tone) 12%, var(--page)); }
details { margin: .9rem 0; } summary { cursor: pointer; font-weight: 600; } summary .muted { font-weight: 400; }
body { overflow-wrap: anywhere; } td > code { display: inline-block; min-width: min(14rem, 20vw); word-break: break-all; }
td { min-width: min(8.25rem, 14vw); } @media (min-width: 40rem) { th { overflow-wrap: normal; } }
.panel p, .panel ul { margin: .3rem 0; } pre code { min-width: 0; } nav { flex-wrap: wrap; }
@media (max-width: 40rem) { body { padding: 1rem .75rem; } th, td { padding: .3rem; } }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1.5rem; } dd { margin: 0; overflow-wrap: anywhere; }
dt { color: var(--muted); text-transform: capitalize; } footer { margin-top: 3rem; font-size: 12px; }
@media print { nav { display: none; } details::details-content { content-visibility: visible; } summary { break-after: avoid; } }
`;
