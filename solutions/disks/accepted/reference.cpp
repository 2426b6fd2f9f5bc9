// Play the turns as stated. Erased numbers become 0.
//
// Look for equal pairs in a copy, so that all are erased at once. Compare number * count with
// the total, so that the average is exact and nothing is ever divided.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n, m, turns;
    std::cin >> n >> m >> turns;
    std::vector<std::vector<int>> rings(n, std::vector<int>(m));
    for (auto &ring : rings)
        for (int &number : ring) std::cin >> number;

    while (turns--) {
        int x, d, k;
        std::cin >> x >> d >> k;
        for (int i = x - 1; i < n; i += x)
            std::rotate(rings[i].begin(), rings[i].begin() + (d ? k : m - k), rings[i].end());

        const auto before = rings;
        int total = 0, count = 0;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) {
                int number = before[i][j], next = (j + 1) % m;
                if (number == before[i][next]) rings[i][j] = rings[i][next] = 0;
                if (i + 1 < n && number == before[i + 1][j]) rings[i][j] = rings[i + 1][j] = 0;
                total += number;
                count += number > 0;
            }
        }
        if (rings != before) continue;
        for (auto &ring : rings)
            for (int &number : ring)
                if (number) number += (number * count < total) - (number * count > total);
    }

    int sum = 0;
    for (auto &ring : rings)
        for (int number : ring) sum += number;
    std::cout << sum << '\n';
}
