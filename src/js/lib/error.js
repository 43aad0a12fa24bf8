/** @import { Problem } from "./queries.js" */

export class GridsweepError extends Error {
  /**
   * @param {Pick<Problem, "code" | "detail"> & Partial<Problem>} problem
   * @param {ErrorOptions} [options]
   */
  constructor({ code, detail, field, status, choices }, options) {
    super(detail, options);
    this.name = "GridsweepError";
    this.code = code;
    this.detail = detail;
    this.field = field;
    this.status = status;
    this.choices = choices;
  }
}
