// Lloyd's two steps, by the rules of kmeans_core. A browser test holds them to its results.

// The nearest centre of each point. A tie goes to the lower centre.
const nearest = (points, centers) => points.map((point) => {
  const distances = centers.map((center) => squared(point, center));
  return distances.indexOf(Math.min(...distances));
});

// Empty clusters, in order, each take the point that is farthest from its centre, among clusters
// of two or more points. The lowest row wins a tie.
function refilled(points, centers, given) {
  const labels = [...given], size = (j) => labels.filter((label) => label === j).length;
  centers.forEach((_, j) => {
    if (size(j)) return;
    const distances = labels.map((label, i) => (size(label) > 1 ? squared(points[i], centers[label]) : -1));
    labels[distances.indexOf(Math.max(...distances))] = j;
  });
  return labels;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

const means = (points, labels, k) => Array.from({ length: k }, (_, j) => {
  const members = points.filter((_, i) => labels[i] === j);
  return [0, 1].map((axis) => sum(members.map((point) => point[axis])) / members.length);
});

const sse = ({ points, centers, labels }) =>
  sum(points.map((point, i) => squared(point, centers[labels[i]])));
