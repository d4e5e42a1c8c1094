import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Prints the schedule of each loan in a file, as LOAN.cob does. */
public class Loan {
    /** Turns a yearly rate in percent into a monthly share. */
    private static final BigDecimal PERCENT_MONTHS = new BigDecimal(1200);

    public static void main(String[] args) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(args[0]));
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split(",");
            printSchedule(new BigDecimal(cells[0]), new BigDecimal(cells[1]), Integer.parseInt(cells[2]));
        }
    }

    private static void printSchedule(BigDecimal amount, BigDecimal rate, int months) {
        BigDecimal growth = PERCENT_MONTHS.add(rate).pow(months);
        BigDecimal payment = divideToCents(
                amount.multiply(rate).multiply(growth),
                PERCENT_MONTHS.multiply(growth.subtract(PERCENT_MONTHS.pow(months))));
        BigDecimal balance = amount;
        for (int month = 1; month <= months; month++) {
            BigDecimal interest = divideToCents(balance.multiply(rate), PERCENT_MONTHS);
            if (month == months) {
                payment = balance.add(interest); // settles what rounding has left
            }
            balance = balance.add(interest).subtract(payment);
            System.out.printf("month %3d payment%12s interest%12s balance%12s%n", month, payment, interest, balance);
        }
    }

    private static BigDecimal divideToCents(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(divisor, 2, RoundingMode.HALF_EVEN);
    }
}
