import { connect } from "./index.ts";

const { dataset, src } = document.currentScript as HTMLScriptElement;
Object.assign(window, { sidelight: connect({ host: dataset.host ?? src }) });
