export const STYLE = `
  body { max-width: 60rem; margin: 2.5rem auto; padding: 0 1.25rem; color: #222; background: #fff;
         font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
  h1 { font-size: 1.7rem; line-height: 1.2; }
  h2 { font-size: 1.1rem; margin: 2.5rem 0 0.5rem; }
  a, .downloads button { color: #173dd3; }
  .summary { border-left: 4px solid #173dd3; padding-left: 1rem; font-size: 1.05rem; }
  figure { margin: 0; }
  figure svg { display: block; max-width: 100%; height: auto; }
  figcaption, .caption { margin: 0.5rem 0; color: #555; font-size: 0.9rem; }
  button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
  .downloads { display: flex; gap: 1rem; margin: 0.5rem 0; font-size: 0.9rem; }
  .downloads button { text-decoration: underline; }
  .table { container-type: inline-size; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 0.25em 0.5em; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top; }
  th button { text-align: inherit; }
  th { position: sticky; top: 0; background: #f3f3f3; }
  th[aria-sort="ascending"]::after { content: " ▲"; }
  th[aria-sort="descending"]::after { content: " ▼"; }
  .number { text-align: right; }
  pre { padding: 0.75rem; background: #f3f3f3; font-size: 0.85rem; white-space: pre-wrap; }
  [role="tooltip"] { position: fixed; max-width: 24rem; padding: 0.3rem 0.5rem; border-radius: 3px; color: #fff;
                     background: #222; font-size: 0.8rem; white-space: pre-line; pointer-events: none; }
  @media print {
    .downloads { display: none; }
    figure { break-inside: avoid; }
  }
`;
