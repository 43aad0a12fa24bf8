export { GridsweepError } from "./error.js";
export { load } from "./local.js";
export { connect } from "./remote.js";
