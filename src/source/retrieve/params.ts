export const P = {
  fileIdf: 0.3,
  fileK: 2,
  fileB: 0.6,
  regionK: 1.2,
  regionB: 0.5,
  regionName: 0.3,
  regionRun: 0.1,
  regionDeclares: 0.5,
  regionTop: 0.3,
};
