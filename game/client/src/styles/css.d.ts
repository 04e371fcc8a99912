// The kit imports its styles as text. The first pattern that fits is the one that counts.
declare module "*.text.css" {
  const text: string;
  export default text;
}

// esbuild bundles an imported stylesheet into the page's own. One named NAME.lazy.css comes with
// the on-demand script that imports it instead.
declare module "*.css";
