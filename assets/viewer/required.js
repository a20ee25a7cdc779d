// For a value that is there by now, though its type cannot say so.

/** @type {<T>(value: T) => NonNullable<T>} */
export function required(value) {
  if (value === null || value === undefined) throw new TypeError("A required value is missing.");
  return value;
}
