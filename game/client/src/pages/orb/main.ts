import { openPage } from "../../shell/page.ts";

openPage();
