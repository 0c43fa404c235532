export interface MeasuresResult {
  measures: { name: string; formula: string; source: string }[];
}
