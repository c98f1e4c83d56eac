export const STYLES = `
:host { display: inline-block; vertical-align: middle; }
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }
h2, p, ol, ul { margin: 0; padding: 0; list-style: none; }
button { border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
.unseeable { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

:is([part=bell], [part=button]) { position: relative; display: grid; place-items: center; width: 44px; height: 44px; padding: 0; border-radius: 50%; }
:is([part=bell], [part=button]):hover { background: color-mix(in srgb, currentColor 10%, transparent); }
svg { width: 24px; height: 24px; fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round; }
[part=badge] {
  position: absolute; top: 0; inset-inline-end: 0; min-width: 18px; padding: 0 5px; border-radius: 9px;
  background: var(--sumbucket-badge, #c92a2a); color: #fff; font-size: 11px; font-weight: 700; line-height: 18px;
}

[part=panel] {
  color-scheme: var(--sumbucket-color-scheme, light dark);
  --accent: var(--sumbucket-accent, light-dark(#364fc7, #9db1ff));
  --back: var(--sumbucket-background, light-dark(#fff, #1c1e23));
  --text: var(--sumbucket-text, light-dark(#1a1c20, #e9ebef));
  --muted: color-mix(in srgb, var(--text) 72%, var(--back));
  --line: color-mix(in srgb, var(--text) 14%, var(--back));
  inset: auto; margin: 0; padding: 0;
  width: min(var(--sumbucket-width, 400px), 100% - 16px); max-height: min(var(--room, 80vh), 600px);
  overflow: hidden auto; overscroll-behavior: contain; scroll-padding: 8px;
  border: 1px solid var(--line); border-radius: 12px; outline: 0; box-shadow: 0 8px 30px #0003;
  background: var(--back); color: var(--text);
  font-size: 0.875rem; font-weight: 400; line-height: 1.45; text-align: start; text-transform: none;
  white-space: normal; overflow-wrap: anywhere;
}
[part=panel] :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; border-radius: 4px; }
[part=panel] :is([part~=item], .more):focus-visible { outline-offset: -3px; }
[part=panel] button { min-height: 32px; padding: 0 4px; color: var(--accent); }
[part=header], .trouble { display: flex; align-items: center; justify-content: space-between; gap: 12px; min-height: 48px; padding-inline: 24px 12px; }
h2 { font-size: 1.07em; }
.trouble button { flex: none; }
.trouble, .empty, .more, [part~=item] { border-top: 1px solid var(--line); }
.empty { padding: 32px 24px; color: var(--muted); text-align: center; }
[part=panel] .more { width: 100%; min-height: 44px; }
a { color: inherit; text-decoration: none; }
a:hover, .small a, [part=panel] button:hover { text-decoration: underline; }

[part~=item] { position: relative; padding-block: 10px; padding-inline: 24px 16px; }
[part~=unseen] { background: color-mix(in srgb, var(--accent) 8%, var(--back)); }
[part~=unseen]::before { content: ""; position: absolute; top: 18px; inset-inline-start: 9px; border: 4px solid var(--accent); border-radius: 50%; }
[part~=item]:not([part~=unseen]) .new { display: none; }
.title { padding-block: 2px; font-weight: 600; }
summary { position: relative; padding-inline-end: 24px; list-style: none; cursor: pointer; }
summary::-webkit-details-marker { display: none; }
summary::after { content: ""; position: absolute; top: 6px; inset-inline-end: 4px; padding: 3px; border: solid var(--muted); border-width: 0 2px 2px 0; rotate: 45deg; }
[open] > summary::after { top: 10px; rotate: 225deg; }
.body { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 4; overflow: hidden; white-space: pre-line; }
.small { color: var(--muted); font-size: 0.86em; }
.foot { display: flex; flex-wrap: wrap; column-gap: 10px; margin-top: 4px; }
ul { display: grid; gap: 8px; margin-block: 8px 10px; }
ul a { color: var(--accent); }
.section { margin-top: 4px; font-weight: 600; }
.count { padding-inline: 6px; border-radius: 6px; background: var(--line); font-weight: 600; white-space: nowrap; }
.count a { color: inherit; }
.kind:is([data-level=warning], [data-level=error], [data-level=critical]) { padding-inline-start: 8px; border-inline-start: 3px solid #e03131; }
.kind.kind[data-level=warning] { border-color: #f08c00; }
`;

export const PREFERENCES_STYLES = `
[role=status] { margin-inline-start: auto; color: var(--muted); }
.controls > * { padding: 8px 24px; }
.controls > .small { padding-block: 0 12px; }
[part=row], .pause { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px; border-top: 1px solid var(--line); }
[part=row] b { flex: 1 0 100%; }
[part=row] label { display: grid; flex: 1 1 8em; min-width: 0; }
select, input { min-height: 32px; min-width: 0; padding: 0 6px; border: 1px solid var(--muted); border-radius: 6px; background: var(--back); color: inherit; font: inherit; }
`;
