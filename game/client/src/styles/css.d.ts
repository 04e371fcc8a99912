// esbuild bundles an imported stylesheet into the page's own.
declare module "*.css";
